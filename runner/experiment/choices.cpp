#include "experiment/choices.h"

#include <set>

#include "experiment/fields.h"

namespace runner {
namespace {

constexpr size_t kMostCandidates = 10'000;

// Loops over the choices, the first outermost.
class Chooser {
 public:
  // Works on a copy, since what `names` is working out may be needed for each candidate too.
  Chooser(const Variant& variant, const Names& names) : variant_(variant), names_(names.copy()) {
    for (const Node& choice : variant.choices) {
      names_.define(choice.key, [&choice](Names&) -> Value {
        throw InputError(choice.key_at, text("'{}' is needed before it is chosen", choice.key),
                         "a choice's values may depend only on the choices above it");
      });
    }
  }

  Scope best() && {
    try_from(0);
    return std::move(best_);
  }

 private:
  void try_from(size_t level) {
    if (level == variant_.choices.size()) return weigh();
    const Node& choice = variant_.choices[level];
    for (const Value& value : candidates(choice)) {
      names_.assume(choice.key, value, level + 1);
      try_from(level + 1);
    }
  }

  std::vector<Value> candidates(const Node& choice) {
    const std::vector<Node> listed = expand_sweep(
        choice, [&](const Expression& bound) -> const Scope& { return names_.for_reading(bound); });
    listed_ += listed.size();
    if (listed_ > kMostCandidates) {
      throw InputError(choice.key_at, text("'choose' goes through more than {} values", kMostCandidates),
                       "give each choice fewer, or sweep it as a parameter");
    }
    std::vector<Value> values;
    std::set<Value> seen;
    for (const Node& node : listed) {
      const Value value = names_.evaluate(expression_of(node));
      if (seen.insert(value).second) values.push_back(value);
    }
    return values;
  }

  void weigh() {
    const double cost = variant_.minimize.real(names_.for_reading(variant_.minimize));
    if (!best_.empty() && cost >= least_) return;
    least_ = cost;
    for (const Node& choice : variant_.choices) best_[choice.key] = names_.value_of(choice.key);
  }

  const Variant& variant_;
  Names names_;
  size_t listed_ = 0;
  Scope best_;
  double least_ = 0;
};

}  // namespace

void define_choices(const Variant& variant, Names& names) {
  for (const Node& choice : variant.choices) {
    names.define(choice.key, [&variant, &choice](Names& known) {
      Scope best = Chooser(variant, known).best();
      Value own = best.extract(choice.key).mapped();
      for (const auto& [name, value] : best) known.remember(name, value);
      return own;
    });
  }
}

}  // namespace runner
