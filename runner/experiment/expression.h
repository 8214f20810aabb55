// Expressions in experiment and kernel files. The evaluator is our own because sizes need checked 64-bit
// integers: the usual libraries round above 2^53 or wrap silently.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "base/error.h"

namespace runner {

// An integer, a finite real or a word. Truth is 1 and 0.
using Value = std::variant<int64_t, double, std::string>;
using Scope = std::map<std::string, Value>;

// A real keeps a point or an exponent and all its digits, so the text is also a C++ literal of the same
// value.
std::string to_string(const Value& value);

// A whole real as an integer, so that 1e6 is 1000000; any other value as it is.
Value whole_where_possible(const Value& value);

bool is_identifier(std::string_view name);

// Immutable and cheap to copy. Every failure is an InputError that points into the expression.
class Expression {
 public:
  Expression();  // 0
  // `at` is the place of the first character of `source`.
  explicit Expression(const std::string& source, const Location& at = {});

  Value evaluate(const Scope& scope) const;
  int64_t integer(const Scope& scope) const;  // takes a whole real too, such as 1e6 or 8 / 2
  double real(const Scope& scope) const;
  bool truth(const Scope& scope) const;

  // The names that it reads, each once. "block.x", "count(a)" and "has_file(a)" are single names.
  const std::vector<std::string>& names() const;
  const std::string& source() const;
  const Location& location() const;

 private:
  struct Parsed;
  std::shared_ptr<const Parsed> parsed_;
};

}  // namespace runner
