#include "experiment/expression.h"

#include <algorithm>
#include <cmath>

#include "base/ascii.h"
#include "base/text.h"
#include "experiment/expression/program.h"
#include "experiment/expression/tokens.h"

namespace runner {
namespace {

using expression::Mistake;
using expression::Operand;

// The place just after `before`. Where YAML has folded lines or undone escapes, the file no longer reads as
// the expression does, and its start is the closest place that is sure.
Location place_after(std::string_view before, Location at) {
  std::string_view rest = at.source->text;
  for (long long line = at.source->first_line; line < at.line; ++line)
    rest.remove_prefix(rest.find('\n') + 1);
  rest = rest.substr(0, rest.find('\n'));
  rest.remove_prefix(std::min(static_cast<size_t>(at.column - 1), rest.size()));
  if (rest.starts_with(before)) at.column += static_cast<long long>(before.size());
  return at;
}

InputError error_in(const std::string& source, Location at, const Mistake& mistake) {
  if (!at.source) at = {std::make_shared<const SourceText>(SourceText{"expression", source}), 1, 1};
  return {place_after(std::string_view(source).substr(0, mistake.offset), at), mistake.problem, mistake.mend};
}

Value as_value(Operand operand) {
  if (operand.kind == Operand::Kind::kInteger) return operand.integer;
  if (operand.kind == Operand::Kind::kReal) return operand.real;
  return *operand.word;
}

}  // namespace

std::string to_string(const Value& value) {
  if (const auto* word = std::get_if<std::string>(&value)) return *word;
  if (const auto* integer = std::get_if<int64_t>(&value)) return std::to_string(*integer);
  const std::string digits = text("{}", std::get<double>(value));
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

Value whole_where_possible(const Value& value) {
  const double* real = std::get_if<double>(&value);
  return real != nullptr && *real == std::floor(*real) && std::abs(*real) <= 0x1p53
             ? Value(static_cast<int64_t>(*real))
             : value;
}

bool is_identifier(std::string_view name) {
  return !name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, is_name_part) &&
         !expression::is_keyword(name);
}

struct Expression::Parsed {
  std::string source;
  Location at;
  expression::Program program;

  template <class Result>
  Result run(const Scope& scope, Result (*convert)(Operand)) const {
    try {
      return convert(expression::run(program, scope));
    } catch (const Mistake& mistake) {
      throw error_in(source, at, mistake);
    }
  }
};

Expression::Expression() : Expression("0") {}

Expression::Expression(const std::string& source, const Location& at) {
  try {
    parsed_ = std::make_shared<const Parsed>(Parsed{source, at, expression::parse(source)});
  } catch (const Mistake& mistake) {
    throw error_in(source, at, mistake);
  }
}

Value Expression::evaluate(const Scope& scope) const { return parsed_->run(scope, as_value); }
int64_t Expression::integer(const Scope& scope) const { return parsed_->run(scope, expression::as_integer); }
double Expression::real(const Scope& scope) const { return parsed_->run(scope, expression::as_real); }
bool Expression::truth(const Scope& scope) const { return parsed_->run(scope, expression::as_truth); }

const std::vector<std::string>& Expression::names() const { return parsed_->program.names; }
const std::string& Expression::source() const { return parsed_->source; }
const Location& Expression::location() const { return parsed_->at; }

}  // namespace runner
