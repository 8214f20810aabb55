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

  // Has the same definitions and values, and is in the middle of nothing.
  Names copy() const;

  // Gives a defined name that has no value yet one, as if it had been worked out.
  void remember(const std::string& name, Value value, size_t level = 0);

  // The same for the variable of a loop that is nested `level` deep, from 1. First forgets the values of that
  // loop and of those within it, and all that was worked out from them.
  void assume(const std::string& name, Value value, size_t level);

 private:
  struct Entry {
    Compute compute;
    size_t level = 0;  // of the innermost loop that its value depends on
  };
  struct Result {
    Scope::iterator value;
    size_t level = 0;
  };

  void forget_from(size_t level);
  void resolve(const std::string& name, const Location& used_at);
  void work_out(const std::string& name, const Compute& compute, const Location& used_at);

  Scope scope_;
  std::map<std::string, Entry> definitions_;
  std::vector<std::string> in_progress_;
  std::vector<Result> worked_out_;
  size_t level_read_ = 0;  // the highest among the names that the one in progress has read
};

}  // namespace runner
