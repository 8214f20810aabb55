#include "experiment/experiment.h"

#include <algorithm>

#include "experiment/fields.h"
#include "experiment/registry.h"
#include "experiment/selection.h"

namespace runner {
namespace {

constexpr int64_t kMostRepetitions = 10'000'000;

int64_t count_of(const Node& node, int64_t least, int64_t most) {
  return integer_within(expression_of(node), {}, text("'{}'", node.key), least, most);
}

// The value under `key`, unless it is absent or "auto".
const Node* unless_auto(const Node& map, const std::string& key) {
  return scalar_or(map, key, "auto") == "auto" ? nullptr : map.find(key);
}

Sampling load_sampling(const Node& node) {
  Sampling sampling;
  if (const Node* count = unless_auto(node, "repetitions"))
    sampling.repetitions = count_of(*count, 1, kMostRepetitions);
  if (const Node* count = node.find("warmup")) sampling.warmup = count_of(*count, 0, kMostRepetitions);
  if (const Node* cache = node.find("cache")) sampling.cache = choice_of<Cache>(*cache, cache_names());
  if (const Node* timer = unless_auto(node, "timer"))
    sampling.timer = choice_of<Timer>(*timer, timer_names());
  if (const Node* timeout = node.find("timeout")) sampling.timeout = seconds_of(*timeout);
  if (const Node* energy = node.find("energy")) sampling.energy = flag_of(*energy);
  return sampling;
}

SearchSpec load_search(const Node& node) {
  SearchSpec search;
  const std::vector<std::string> strategies = {"all", "random", "guided"};
  if (node.is_scalar()) {
    search.strategy = choice_of<Strategy>(node, strategies);
  } else {
    check_keys(node, "search");
    if (const Node* budget = node.find("budget")) search.budget = count_of(*budget, 1, kLongestSweep);
    if (const Node* time = node.find("time")) search.seconds = seconds_of(*time);
    const Node* strategy = node.find("strategy");
    search.strategy = strategy != nullptr  ? choice_of<Strategy>(*strategy, strategies)
                      : node.items.empty() ? Strategy::kAll
                                           : Strategy::kGuided;
  }
  if (search.strategy != Strategy::kAll && !search.budget && !search.seconds) {
    throw InputError(node.at, "this search has no end",
                     "write {strategy: guided, budget: 200}, or give it a 'time'");
  }
  return search;
}

void load_sizes(const Node& node, Experiment& experiment) {
  const Node* sizes = node.find("sizes");
  if (sizes == nullptr) {
    experiment.size_maps.push_back({.kind = Node::Kind::kMap});
    return;
  }
  const std::vector<std::string> known = names_of(experiment.kernel.sizes);
  for (const Node& map : items_of(*sizes)) {
    if (!map.is_map()) {
      throw InputError(map.at, "'sizes' must say which size this is for",
                       text("write 'sizes: {{{}: [1000, 2000]}}'", known.empty() ? "n" : known[0]));
    }
    for (const Node& size : entries_of(map, "")) {
      for (const Variant& variant : experiment.kernel.variants) {
        if (named(variant.params, size.key) != nullptr)
          throw InputError(size.key_at, text("'{}' is a parameter, not a size", size.key),
                           "move it to 'params'");
      }
      index_among(size.key, size.key_at, "size", known);
    }
    experiment.size_maps.push_back(map);
  }
}

void load_inputs(const Node& node, const Folder& folder, Kernel& kernel) {
  const StepContext context{folder, names_of(kernel.buffers)};
  for (const Node& input : entries_of(node, "inputs")) {
    const InitSpec init = load_init(input, input.key, context);
    kernel.buffers[index_among(input.key, input.key_at, "buffer", context.buffers)].init = init;
    for (Variant& variant : kernel.variants) {
      if (BufferSpec* own = named(variant.buffers, input.key)) own->init = init;
    }
  }
}

void load_outputs(const Node& node, const Folder& folder, Experiment& experiment) {
  std::vector<std::string> outputs;
  for (const BufferSpec& buffer : experiment.kernel.buffers) {
    if (is_output(buffer.role)) outputs.push_back(buffer.name);
  }
  const auto require_output = [&](const Node& entry) {
    if (!std::ranges::contains(outputs, entry.key) &&
        named(experiment.kernel.buffers, entry.key) != nullptr) {
      throw InputError(entry.key_at, text("'{}' is not an output", entry.key),
                       "give it 'role: out' or 'role: inout' in the kernel");
    }
    index_among(entry.key, entry.key_at, "output", outputs);
  };
  for (const Node& expect : entries_of(node, "expect")) {
    require_output(expect);
    named(experiment.kernel.buffers, expect.key)->expect = load_file(expect, folder);
  }
  for (const Node& save : entries_of(node, "save")) {
    require_output(save);
    const Node& path = path_node_of(save);
    const std::string ending = fs::path(scalar_of(path)).extension();
    if (!format_of(save) && std::ranges::contains(split(".npz .h5 .hdf5 .mat .pt .json .png", ' '), ending)) {
      throw InputError(path.at, text("{} files cannot be written", ending),
                       "end the name in .npy, .txt or .bin");
    }
    const Format format = format_of(save).value_or(Format::kRaw);
    if (format == Format::kReaclib)
      throw InputError(save.at, "reaclib files can only be read", "save as npy or text");
    experiment.saves.push_back({save.key, scalar_of(path), format, path.at});
  }
}

void add_words(const Node& sweep, const Definition* definition, std::vector<std::string>& words) {
  if (definition == nullptr || !definition->takes_words) return;
  for (const Node& item : items_of(sweep)) words.push_back(item.scalar);
}

std::vector<std::string> words_of(const Experiment& experiment) {
  std::vector<std::string> words;
  const auto add_defaults = [&](const std::vector<Definition>& definitions) {
    for (const Definition& definition : definitions) {
      if (definition.takes_words) words.push_back(split(definition.value.source(), '\'').at(1));
      words.append_range(definition.choices);
    }
  };
  add_defaults(experiment.kernel.sizes);
  for (const Node& map : experiment.size_maps) {
    for (const Node& size : map.items) add_words(size, named(experiment.kernel.sizes, size.key), words);
  }
  for (const Selection& selection : experiment.selections) {
    const Variant& variant = *named(experiment.kernel.variants, selection.name);
    add_defaults(variant.params);
    for (const Node& param : selection.params) add_words(param, named(variant.params, param.key), words);
  }
  std::erase_if(words, [](const std::string& word) { return !is_identifier(word); });
  return words;
}

}  // namespace

Experiment load_experiment(const fs::path& file, const std::vector<std::string>& overrides,
                           const Roots& roots) {
  Experiment experiment{.roots = roots};
  experiment.file = fs::weakly_canonical(fs::absolute(file).parent_path()) / file.filename();
  if (file.extension() == ".cu") {
    throw InputError(text("{} is a source, not an experiment", file.string()),
                     text("`runner init {}` writes one", file.string()));
  }
  Node node = load_document(file, roots.user == "/" ? file.string() : shown_name(roots, experiment.file));
  for (const std::string& assignment : overrides) apply_override(node, assignment);
  if (node.find("buffers") != nullptr && node.find("kernel") == nullptr) {
    throw InputError(node.find("buffers")->key_at, "this is a kernel file, not an experiment",
                     text("run a file that says 'kernel: {}'", file.filename().string()));
  }
  check_keys(node, "experiment");
  experiment.name = scalar_or(node, "name", file.stem());
  if (experiment.name.empty())
    throw InputError(node.at, "the experiment's 'name' is empty", "give it one, or leave the key out");
  experiment.description = scalar_or(node, "description", "");

  roots.named_files->insert(experiment.file);
  const Folder folder{roots, experiment.file.parent_path()};
  const Node& kernel = required(node, "kernel", "vector_add");
  experiment.kernel = kernel.is_map() ? load_kernel(kernel, folder, experiment.name)
                                      : load_kernel_file(find_kernel_file(kernel, folder), roots);

  load_sizes(node, experiment);
  load_inputs(node, folder, experiment.kernel);
  load_outputs(node, folder, experiment);
  experiment.selections = select_variants(node, experiment.kernel);
  experiment.variants_named = node.find("variants") != nullptr;
  experiment.words = words_of(experiment);
  experiment.sampling = load_sampling(node);
  if (const Node* search = node.find("search")) experiment.search = load_search(*search);
  if (const Node* seed = node.find("seed")) experiment.seed = count_of(*seed, 0, INT64_MAX);
  experiment.sweep_at = kernel.key_at;
  for (const char* key : {"sizes", "variants", "launch", "params"}) {
    if (const Node* sweep = node.find(key)) experiment.sweep_at = sweep->key_at;
  }
  return experiment;
}

std::vector<std::string> pinned_settings(const Experiment& experiment) {
  const Sampling& sampling = experiment.sampling;
  return {text("seed={}", experiment.seed), text("warmup={}", sampling.warmup),
          text("cache={}", cache_names()[static_cast<size_t>(sampling.cache)]),
          text("timeout={}", sampling.timeout),
          "repetitions=" + (sampling.repetitions ? std::to_string(*sampling.repetitions) : "auto")};
}

}  // namespace runner
