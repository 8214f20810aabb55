#include "experiment/kernel.h"

#include <algorithm>
#include <set>

#include "compile/includes.h"
#include "experiment/fields.h"

namespace runner {
namespace {

using Taken = std::set<std::string>;

Scope fact_scope(const DeviceFacts& device) {
  return {{"sm_count", device.sm_count},
          {"cc", device.cc},
          {"warp_size", kWarpSize},
          {"max_threads_per_block", kMostThreadsPerBlock},
          {"max_threads_per_sm", device.max_threads_per_sm},
          {"max_shared_per_block", device.max_shared_per_block},
          {"shared_per_sm", device.shared_per_sm},
          {"registers_per_sm", device.registers_per_sm},
          {"l2_bytes", device.l2_bytes},
          {"memory_bytes", device.memory_bytes},
          {"cpu_threads", device.cpu_threads}};
}

// Sizes, parameters, derived and chosen values, buffers and device facts share one set of names.
void claim(const Node& map, std::initializer_list<const char*> keys, Taken& taken) {
  for (const char* key : keys) {
    for (const Node& entry : entries_of(map, key)) {
      if (!taken.insert(entry.key).second) {
        throw InputError(
            entry.key_at, text("the name '{}' is taken", entry.key),
            "sizes, params, let, choose, buffers and device facts share their names; choose another");
      }
    }
  }
}

std::vector<Definition> load_definitions(const Node& map, const std::string& key, const Taken& taken) {
  std::vector<Definition> definitions;
  for (const Node& entry : entries_of(map, key)) {
    const auto is_word = [&](const Node& item) { return is_identifier(item.scalar); };
    if (key != "let" && entry.is_list() && std::ranges::all_of(items_of(entry), is_word)) {
      Definition& definition = definitions.emplace_back(Definition{entry.key, {}, true});
      for (const Node& word : entry.items) definition.choices.push_back(word.scalar);
      definition.value = setting_of(entry.items[0], definition);
      continue;
    }
    if (!entry.is_scalar() && key != "let") {
      throw InputError(entry.at, text("a kernel gives '{}' one default", entry.key),
                       text("sweep it under the experiment's own '{}'", key));
    }
    const std::string& typed = scalar_of(entry);
    const bool word = key != "let" && is_identifier(typed) && typed != "true" && typed != "false" &&
                      (!taken.contains(typed) || typed == entry.key);
    Definition definition{entry.key, {}, word || typed.contains("'")};
    definition.value = word ? setting_of(entry, definition) : expression_of(entry);
    definitions.push_back(std::move(definition));
  }
  return definitions;
}

void load_choices(const Node& node, Variant& variant) {
  constexpr size_t kMostChoices = 32;
  if (node.find("choose") == nullptr && node.find("minimize") == nullptr) return;
  const Node& choose = required(node, "choose", "{tile: [16, 32, 64]}");
  variant.minimize = expression_of(required(node, "minimize", "tile * ceil_div(n, tile)"));
  const std::span<const Node> choices = entries_of(node, "choose");
  if (choices.empty() || choices.size() > kMostChoices) {
    throw InputError(choose.key_at, text("'choose' takes 1 to {} names", kMostChoices),
                     "values that need no choice belong under 'let'");
  }
  variant.choices.assign(choices.begin(), choices.end());
}

// Paths in options are relative to the kernel file, as all others are.
std::vector<std::string> load_options(const Node* list, const Folder& folder) {
  std::vector<std::string> words;
  if (list == nullptr) return words;
  for (const Node& item : items_of(*list)) {
    if (list->is_list() && item.quoted && !scalar_of(item).contains(" -")) {
      words.push_back(item.scalar);
      continue;
    }
    for (const std::string& word : split(scalar_of(item), ' ')) {
      if (!word.empty()) words.push_back(word);
    }
  }
  // The system's folders are in no archive, so a rerun must find them where they are.
  const auto resolve = [&](const std::string& typed) {
    return typed.starts_with('/') && is_system_path(typed) ? typed : folder.resolve(typed).string();
  };
  std::vector<std::string> options;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (std::ranges::contains(std::array{"-I", "-L", "-isystem"}, word) && i + 1 < words.size()) {
      options.push_back((word == "-L" ? "-L" : "-I") + resolve(words[++i]));
    } else if (word == "-include" && i + 1 < words.size()) {
      options.insert(options.end(), {word, resolve(words[++i])});
    } else if (word.starts_with("-I") || word.starts_with("-L")) {
      options.push_back(word.substr(0, 2) + resolve(std::string(trim(word.substr(2)))));
    } else {
      options.push_back(word);
    }
  }
  return options;
}

bool mentions_block(const Node& node) {
  if (node.key == "description") return false;
  return node.scalar.contains("block.") || std::ranges::any_of(node.items, mentions_block);
}

void load_launch_defaults(const Node& node, Variant& variant) {
  variant.block = block_of(node.find("block") != nullptr ? *node.find("block") : Node{.scalar = "256"});
  if (const Node* grid = node.find("grid")) variant.grid = grid_of(*grid);
  variant.takes_block = mentions_block(node);
  for_each_step(variant.lists.timed, [&](const Step& step) {
    if (const auto* launch = std::get_if<LaunchStep>(&step.action)) {
      variant.takes_block |= !launch->block;
      variant.takes_grid |= !launch->grid && !launch->block;
    }
  });
}

// An argument that names no buffer has been read as a number, and would be refused later as an unknown one.
void check_argument_names(const StepLists& lists, Taken known) {
  known.insert("seed");
  const auto check = [&](const std::vector<Argument>& arguments) {
    for (const Argument& argument : arguments) {
      const auto* scalar = std::get_if<Expression>(&argument.value);
      if (scalar != nullptr && is_identifier(scalar->source()) && !scalar->names().empty() &&
          !known.contains(scalar->source()))
        index_among(scalar->source(), argument.at, "name", {known.begin(), known.end()});
    }
  };
  for (const Steps* steps : lists.all()) {
    for_each_step(*steps, [&](const Step& step) {
      if (const auto* loop = std::get_if<RepeatStep>(&step.action); loop != nullptr && !loop->index.empty())
        known.insert(loop->index);
      if (const auto* launch = std::get_if<LaunchStep>(&step.action)) check(launch->arguments);
      if (const auto* call = std::get_if<CallStep>(&step.action)) check(call->arguments);
    });
  }
}

Variant load_variant(const Node& node, const Kernel& kernel, const Folder& folder, Taken taken) {
  check_keys(node, "variant");
  Variant variant{.name = node.key, .at = node.key_at};
  if (const Node* device = node.find("device"))
    variant.device = choice_of<DeviceKind>(*device, device_kind_names());
  if (const Node* flag = node.find("default")) variant.by_default = flag_of(*flag);

  StepContext context{folder, names_of(kernel.buffers), "", variant.device};
  if (const Node* source = node.find("source")) context.source = folder.existing_file(*source);
  for (const Node& buffer : entries_of(node, "buffers")) {
    if (std::ranges::contains(context.buffers, buffer.key)) {
      taken.erase(buffer.key);
    } else {
      context.buffers.push_back(buffer.key);
    }
  }
  claim(node, {"params", "let", "choose", "buffers"}, taken);
  for (const Node& buffer : entries_of(node, "buffers")) {
    variant.buffers.push_back(load_buffer(buffer, named(kernel.buffers, buffer.key), context));
    for (const char* key : {"expect", "tolerance"}) {
      if (const Node* check = buffer.find(key)) {
        throw InputError(check->key_at, "all variants are held to the same checks",
                         text("move '{}' to the kernel's buffer", key));
      }
    }
  }

  variant.params = load_definitions(node, "params", taken);
  variant.lets = load_definitions(node, "let", taken);
  load_choices(node, variant);
  for (const Node& define : entries_of(node, "defines")) {
    scalar_of(define);
    variant.defines.push_back(define);
  }
  variant.options = load_options(node.find("options"), folder);
  if (const Node* libraries = node.find("libraries")) {
    for (const Node& library : items_of(*libraries)) variant.libraries.push_back(scalar_of(library));
  }
  variant.conditions = expressions_of(node.find("where"));
  variant.lists = load_step_lists(node, context);
  check_argument_names(variant.lists, taken);
  load_launch_defaults(node, variant);
  return variant;
}

}  // namespace

Kernel load_kernel(const Node& node, const Folder& folder, const std::string& default_name) {
  check_keys(node, "kernel");
  Kernel kernel{.name = scalar_or(node, "name", default_name),
                .description = scalar_or(node, "description", ""),
                .bytes = optional_expression(node, "bytes"),
                .flops = optional_expression(node, "flops"),
                .items = optional_expression(node, "items")};
  Taken taken;
  for (const auto& [name, value] : fact_scope({})) taken.insert(name);
  claim(node, {"sizes", "let", "buffers"}, taken);
  kernel.sizes = load_definitions(node, "sizes", taken);
  kernel.lets = load_definitions(node, "let", taken);

  StepContext context{folder};
  for (const Node& buffer : entries_of(node, "buffers")) context.buffers.push_back(buffer.key);
  for (const Node& buffer : entries_of(node, "buffers"))
    kernel.buffers.push_back(load_buffer(buffer, nullptr, context));
  if (const Node* tolerance = node.find("tolerance")) kernel.tolerance = load_tolerance(*tolerance);

  const Node& variants = required(node, "variants", "{simple: {source: add.cu, steps: [...]}}");
  if (!variants.is_map() || variants.items.empty()) {
    throw InputError(variants.at, "a kernel's 'variants' must be a map with at least one",
                     "write 'NAME: {source: FILE, steps: [...]}'");
  }
  for (const Node& variant : variants.items)
    kernel.variants.push_back(load_variant(variant, kernel, folder, taken));
  if (const Node* references = node.find("reference")) {
    for (const Node& name : items_of(*references)) {
      index_among(scalar_of(name), name.at, "variant", names_of(kernel.variants));
      kernel.references.push_back(name.scalar);
    }
  }
  return kernel;
}

Expression setting_of(const Node& node, const Definition& definition) {
  const std::string& typed = scalar_of(node);
  if (!definition.choices.empty()) index_among(typed, node.at, definition.name, definition.choices);
  const bool word = definition.takes_words && is_identifier(typed.substr(0, 1)) &&
                    typed.find_first_of("'(") == std::string::npos;
  return word ? Expression("'" + typed + "'", node.at) : expression_of(node);
}

Scope base_scope(const DeviceFacts& device) {
  Scope scope = fact_scope(device);
  for (const auto& words : {type_names(), memory_names()}) {
    for (const std::string& word : words) scope.emplace(word, word);
  }
  return scope;
}

}  // namespace runner
