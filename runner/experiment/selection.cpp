#include "experiment/selection.h"

#include <algorithm>

#include "experiment/fields.h"

namespace runner {
namespace {

bool is_block_axis(const std::string& name) { return name.starts_with("block."); }

bool owns(const Variant& variant, const std::string& name) {
  if (is_block_axis(name)) return variant.takes_block;
  return named(variant.params, name) != nullptr || named(variant.lets, name) != nullptr ||
         std::ranges::contains(variant.choices, name, &Node::key);
}

// Deals out the sweeps and conditions of `node`. What it says of a name replaces what was dealt before.
class Dealer {
 public:
  Dealer(const Kernel& kernel, std::span<Selection> selections) : kernel_(kernel), selections_(selections) {}

  void deal(const Node& node) {
    if (const Node* launch = node.find("launch")) {
      check_keys(*launch, "launch");
      deal_shape(launch->find("block"), &Variant::takes_block, &Selection::block);
      deal_shape(launch->find("grid"), &Variant::takes_grid, &Selection::grid);
    }
    for (const Node& param : entries_of(node, "params")) deal_param(param);
    for (const Expression& condition : expressions_of(node.find("where"))) deal_condition(condition);
  }

 private:
  const Variant& variant_of(const Selection& selection) const {
    return *named(kernel_.variants, selection.name);
  }

  void deal_shape(const Node* sweep, bool Variant::* takes, std::optional<Node> Selection::* slot) {
    if (sweep == nullptr) return;
    bool taken = false;
    bool only_cpu = true;
    for (Selection& selection : selections_) {
      only_cpu &= variant_of(selection).device == DeviceKind::kCpu;
      if (!(variant_of(selection).*takes)) continue;
      selection.*slot = *sweep;
      taken = true;
    }
    // One file serves both devices, so a launch meant for a GPU variant does not trouble a CPU one.
    if (taken || (only_cpu && std::ranges::any_of(kernel_.variants, takes))) return;
    throw InputError(sweep->key_at, text("no chosen variant takes a {}", sweep->key),
                     "their steps fix their own launch shapes, or launch nothing; remove it");
  }

  void deal_param(const Node& sweep) {
    std::vector<std::string> known;
    for (Selection& selection : selections_) {
      const std::vector<std::string> names = names_of(variant_of(selection).params);
      known.append_range(names);
      if (!std::ranges::contains(names, sweep.key)) continue;
      std::erase_if(selection.params, [&](const Node& earlier) { return earlier.key == sweep.key; });
      selection.params.push_back(sweep);
    }
    if (std::ranges::contains(known, sweep.key)) return;
    throw InputError(sweep.key_at, text("no chosen variant takes the parameter '{}'", sweep.key),
                     named(kernel_.sizes, sweep.key) != nullptr ? "it is a size: move it to 'sizes'"
                     : known.empty() ? "declare it with a default under a variant's 'params'"
                                     : suggest(sweep.key, known));
  }

  // A name that belongs to no variant is left for evaluation, which knows it or refuses it.
  void deal_condition(const Expression& condition) {
    const auto applies_to = [&](const Variant& variant) {
      return std::ranges::all_of(condition.names(), [&](const std::string& name) {
        return owns(variant, name) || std::ranges::none_of(kernel_.variants, [&](const Variant& other) {
                 return owns(other, name);
               });
      });
    };
    for (Selection& selection : selections_) {
      if (applies_to(variant_of(selection))) selection.conditions.push_back(condition);
    }
    const bool blocks = std::ranges::any_of(condition.names(), is_block_axis);
    if (std::ranges::none_of(kernel_.variants, applies_to) ||
        (blocks && std::ranges::none_of(kernel_.variants, &Variant::takes_block))) {
      throw InputError(condition.location(), "no variant takes all the names in this condition",
                       "give each variant's names a condition of their own");
    }
  }

  const Kernel& kernel_;
  std::span<Selection> selections_;
};

}  // namespace

std::vector<Selection> select_variants(const Node& experiment, const Kernel& kernel) {
  std::vector<Selection> selections;
  const Node* chosen = experiment.find("variants");
  if (chosen == nullptr) {
    for (const Variant& variant : kernel.variants) {
      if (variant.by_default) selections.push_back({variant.name});
    }
  } else {
    for (const Node& item : chosen->is_map() ? std::span(chosen->items) : items_of(*chosen)) {
      const std::string& name = chosen->is_map() ? item.key : scalar_of(item);
      index_among(name, chosen->is_map() ? item.key_at : item.at, "variant", names_of(kernel.variants));
      selections.push_back({name});
    }
  }
  if (selections.empty()) {
    throw InputError((chosen != nullptr ? *chosen : experiment).at, "no variant is chosen",
                     "list some under 'variants': " + join(names_of(kernel.variants), ", "));
  }

  Dealer(kernel, selections).deal(experiment);
  for (size_t i = 0; chosen != nullptr && chosen->is_map() && i < selections.size(); ++i) {
    check_keys(chosen->items[i], "selection");
    Dealer(kernel, {&selections[i], 1}).deal(chosen->items[i]);
  }
  return selections;
}

}  // namespace runner
