#include "experiment/sizes.h"

#include "base/hash.h"
#include "experiment/buffer_plan.h"
#include "experiment/fields.h"

namespace runner {
namespace {

Names names_before_sizes(const Setting& setting) {
  Scope scope = base_scope(setting.device);
  for (const std::string& word : setting.experiment.words) scope.emplace(word, word);
  scope.emplace("seed", static_cast<int64_t>(setting.experiment.seed));
  Names names(std::move(scope));
  names.define(setting.experiment.kernel.lets);
  define_counts(setting.experiment.kernel.buffers, setting.files, names);
  return names;
}

void add_product(const Setting& setting, const Node& map, std::vector<Scope>& all) {
  const std::vector<Definition>& defaults = setting.experiment.kernel.sizes;
  std::vector<std::vector<Node>> sweeps;
  size_t count = 1;
  Names facts(base_scope(setting.device));
  const ScopeFor scope = [&](const Expression& expression) -> const Scope& {
    return facts.for_reading(expression);
  };
  for (const Node& size : map.items) {
    count *= sweeps.emplace_back(expand_sweep(size, scope)).size();
    if (all.size() + count > kLongestSweep) {
      throw InputError(size.key_at, text("there are more than {} sizes", kLongestSweep), "sweep fewer");
    }
  }
  for (size_t index = 0; index < count; ++index) {
    std::vector<Definition> chosen = defaults;
    size_t rest = index;
    for (size_t axis = sweeps.size(); axis-- > 0; rest /= sweeps[axis].size()) {
      Definition& size = *named(chosen, map.items[axis].key);
      size.value = setting_of(sweeps[axis][rest % sweeps[axis].size()], size);
    }
    Names names = names_before_sizes(setting);
    names.define(chosen);
    Scope& sizes = all.emplace_back();
    for (const Definition& size : chosen) sizes[size.name] = whole_where_possible(names.value_of(size.name));
  }
}

std::optional<double> amount(const std::optional<Expression>& expression, Names& names) {
  if (!expression) return std::nullopt;
  const double value = expression->real(names.for_reading(*expression));
  if (value < 0)
    throw InputError(expression->location(), text("this amount is {}", value), "it cannot be negative");
  return value > 0 ? std::optional(value) : std::nullopt;
}

}  // namespace

std::vector<Scope> list_sizes(const Setting& setting) {
  std::vector<Scope> all;
  for (const Node& map : setting.experiment.size_maps) add_product(setting, map, all);
  return all;
}

Names names_at(const Setting& setting, const Scope& sizes) {
  Names names = names_before_sizes(setting);
  for (const auto& [name, value] : sizes) names.define(name, [known = value](Names&) { return known; });
  return names;
}

SizePlan plan_size(const Setting& setting, const Scope& sizes) {
  const Kernel& kernel = setting.experiment.kernel;
  Names names = names_at(setting, sizes);
  SizePlan size;
  std::string inputs;
  for (const BufferSpec& buffer : kernel.buffers) {
    BufferPlan& plan =
        size.buffers.emplace_back(plan_buffer(buffer, setting.experiment.seed, setting.files, names));
    plan.common = true;
    if (plan.init.index() != 0) inputs += plan.contents + '\n';
    if (is_output(buffer.role))
      size.checks.push_back(plan_check(buffer, plan, kernel.tolerance, setting.files, names));
  }
  size.bytes = amount(kernel.bytes, names);
  size.flops = amount(kernel.flops, names);
  size.items = amount(kernel.items, names);
  size.inputs_hash = hash_text(inputs);
  size.scope = names.complete();
  return size;
}

fs::path save_path(const Experiment& experiment, const SaveSpec& save, const Scope& sizes) {
  std::string path;
  std::string_view rest = save.pattern;
  for (size_t open = 0; (open = rest.find('{')) != std::string_view::npos;) {
    const size_t close = rest.find('}', open);
    if (close == std::string_view::npos)
      throw InputError(save.at, "this name has a '{' that is not closed", "write \"out-{n}.npy\"");
    const std::string name(rest.substr(open + 1, close - open - 1));
    index_among(name, save.at, "size", keys_of(sizes));
    path += text("{}{}", rest.substr(0, open), to_string(sizes.at(name)));
    rest.remove_prefix(close + 1);
  }
  const fs::path folder = fs::path(archive_name(experiment.roots, experiment.file)).parent_path();
  return (folder / (path + std::string(rest))).lexically_normal();
}

}  // namespace runner
