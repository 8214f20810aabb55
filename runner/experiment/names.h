#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "experiment/kernel.h"

namespace runner {

// A scope whose values are worked out when first needed. So definitions may stand in any order, and a
// condition can rule a case out before a value that would fail for it is reached.
class Names {
 public:
  using Compute = std::function<Value(Names&)>;

  explicit Names(Scope known) : scope_(std::move(known)) {}

  // Both hide a value that the name had.
  void define(const std::string& name, Compute compute);
  void define(const std::vector<Definition>& definitions);

  bool knows(const std::string& name) const { return scope_.contains(name) || definitions_.contains(name); }

  // The scope, holding all that `expression` reads.
  const Scope& for_reading(const Expression& expression);
  Value evaluate(const Expression& expression) { return expression.evaluate(for_reading(expression)); }
  const Value& value_of(const std::string& name);

  // The scope, holding every defined name.
  const Scope& complete();

  // Forgets what was worked out, and keeps the definitions.
  void reset();

 private:
  void resolve(const std::string& name, const Location& used_at);

  Scope scope_;
  std::map<std::string, Compute> definitions_;
  std::vector<std::string> in_progress_;
  std::vector<Scope::iterator> worked_out_;
};

}  // namespace runner
