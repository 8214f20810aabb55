#include "experiment/expression/operations.h"

#include <array>
#include <cmath>
#include <limits>

#include "base/text.h"
#include "data/types.h"

namespace runner::expression {
namespace {

using Kind = Operand::Kind;

// Holds any sum, product or quotient of two 64-bit integers.
__extension__ using Wide = __int128;

bool integers(Operand a, Operand b) { return a.kind == Kind::kInteger && b.kind == Kind::kInteger; }
bool is_whole(Operand a) { return a.kind == Kind::kInteger || as_real(a) == std::floor(as_real(a)); }
Operand flag(bool value) { return integer_operand(value ? 1 : 0); }

Mistake overflow() {
  return {"the result does not fit in a 64-bit integer", "where a real will do, use one: 2.0**70"};
}

Operand checked(Wide value) {
  if (value != static_cast<int64_t>(value)) throw overflow();
  return integer_operand(static_cast<int64_t>(value));
}

Operand add(Operand a, Operand b) {
  return integers(a, b) ? checked(Wide{a.integer} + b.integer) : real_operand(as_real(a) + as_real(b));
}

Operand subtract(Operand a, Operand b) {
  return integers(a, b) ? checked(Wide{a.integer} - b.integer) : real_operand(as_real(a) - as_real(b));
}

Operand multiply(Operand a, Operand b) {
  return integers(a, b) ? checked(Wide{a.integer} * b.integer) : real_operand(as_real(a) * as_real(b));
}

Operand divisor(Operand b) {
  if (as_real(b) == 0) throw Mistake{"division by zero"};
  return b;
}

Operand divide(Operand a, Operand b) { return real_operand(as_real(a) / as_real(divisor(b))); }

// The remainder that has the divisor's sign.
template <class Number>
Number floored(Number rest, Number by) {
  return rest != 0 && (rest < 0) != (by < 0) ? rest + by : rest;
}

Wide floor_quotient(Wide a, Wide b) { return (a - floored(a % b, b)) / b; }

Operand floor_divide(Operand a, Operand b) {
  if (is_whole(a) && is_whole(b)) return checked(floor_quotient(as_integer(a), as_integer(divisor(b))));
  return integer_operand(as_integer(real_operand(std::floor(divide(a, b).real))));
}

Operand ceil_divide(Operand a, Operand b) {
  if (is_whole(a) && is_whole(b))
    return checked(-floor_quotient(-Wide{as_integer(a)}, as_integer(divisor(b))));
  return integer_operand(as_integer(real_operand(std::ceil(divide(a, b).real))));
}

Operand modulo(Operand a, Operand b) {
  if (is_whole(a) && is_whole(b)) {
    const Wide by = as_integer(divisor(b));
    return checked(floored(as_integer(a) % by, by));
  }
  const double by = as_real(divisor(b));
  return real_operand(floored(std::fmod(as_real(a), by), by));
}

Operand power(Operand a, Operand b) {
  if (!integers(a, b) || b.integer < 0) return real_operand(std::pow(as_real(a), as_real(b)));
  Operand result = integer_operand(1);
  for (int64_t left = b.integer; left > 0; left /= 2) {
    if (left % 2 == 1) result = multiply(result, a);
    if (left > 1) a = multiply(a, a);
  }
  return result;
}

// Shifting by more than 64 gives what 64 gives: 0, -1 or an overflow.
int shift_count(Operand b) {
  const int64_t count = as_integer(b);
  if (count < 0) throw Mistake{text("cannot shift by {}", count), "shift the other way"};
  return static_cast<int>(std::min<int64_t>(count, 64));
}

Operand shift_left(Operand a, Operand b) { return checked(Wide{as_integer(a)} << shift_count(b)); }
Operand shift_right(Operand a, Operand b) { return checked(Wide{as_integer(a)} >> shift_count(b)); }

// Holds every integer and every real unrounded, so that comparing one with the other is exact.
long double widened(Operand a) {
  static_assert(std::numeric_limits<long double>::digits >= 64);
  return a.kind == Kind::kInteger ? static_cast<long double>(a.integer) : as_real(a);
}

bool less(Operand a, Operand b) { return integers(a, b) ? a.integer < b.integer : widened(a) < widened(b); }

bool equal(Operand a, Operand b) {
  if (integers(a, b)) return a.integer == b.integer;
  if (a.kind != Kind::kWord && b.kind != Kind::kWord) return widened(a) == widened(b);
  return a.kind == b.kind && *a.word == *b.word;
}

// A real if either is one: the type that a `call` receives must not depend on which side wins.
Operand chosen(bool second, Operand a, Operand b) {
  const Operand winner = second ? b : a;
  return integers(a, b) || winner.kind == Kind::kReal ? winner : real_operand(as_real(winner));
}

template <double (*kFunction)(double)>
Operand of_real(Operand a) {
  return real_operand(kFunction(as_real(a)));
}

template <double (*kRound)(double)>
Operand rounded(Operand a) {
  if (a.kind == Kind::kInteger) return a;
  const double value = kRound(as_real(a));
  if (value < -0x1p63 || value >= 0x1p63) throw overflow();
  return integer_operand(static_cast<int64_t>(value));
}

Operand size_of_type(Operand a) {
  if (a.kind != Kind::kWord) throw Mistake{"sizeof takes a type", "such as sizeof(float32)"};
  const std::optional<Type> type = type_named(*a.word);
  if (!type) throw Mistake{text("'{}' is not a type", *a.word), suggest(*a.word, type_names())};
  return integer_operand(size_of(*type));
}

constexpr auto kOperators = std::to_array<Operator>({
    {"or", kOr},
    {"||", kOr},
    {"and", kAnd},
    {"&&", kAnd},
    {"==", kComparison, [](Operand a, Operand b) { return flag(equal(a, b)); }},
    {"!=", kComparison, [](Operand a, Operand b) { return flag(!equal(a, b)); }},
    {"<", kComparison, [](Operand a, Operand b) { return flag(less(a, b)); }},
    {">", kComparison, [](Operand a, Operand b) { return flag(less(b, a)); }},
    {"<=", kComparison, [](Operand a, Operand b) { return flag(!less(b, a)); }},
    {">=", kComparison, [](Operand a, Operand b) { return flag(!less(a, b)); }},
    {"<<", kShift, shift_left},
    {">>", kShift, shift_right},
    {"+", kSum, add},
    {"-", kSum, subtract},
    {"*", kProduct, multiply},
    {"/", kProduct, divide},
    {"//", kProduct, floor_divide},
    {"%", kProduct, modulo},
    {"**", kPower, power},
    {"^", kPower, power},
});

constexpr auto kFunctions = std::to_array<Function>({
    {"min", nullptr, [](Operand a, Operand b) { return chosen(less(b, a), a, b); }, true},
    {"max", nullptr, [](Operand a, Operand b) { return chosen(less(a, b), a, b); }, true},
    {"ceil_div", nullptr, ceil_divide},
    {"pow", nullptr, power},
    {"int", rounded<::trunc>},
    {"floor", rounded<::floor>},
    {"ceil", rounded<::ceil>},
    {"round", rounded<::round>},
    {"real", [](Operand a) { return real_operand(as_real(a)); }},
    {"abs", [](Operand a) { return as_real(a) < 0 ? negated(a) : a; }},
    {"sizeof", size_of_type},
    {"sqrt", of_real<::sqrt>},
    {"cbrt", of_real<::cbrt>},
    {"exp", of_real<::exp>},
    {"log", of_real<::log>},
    {"log2", of_real<::log2>},
    {"sin", of_real<::sin>},
    {"cos", of_real<::cos>},
});

}  // namespace

std::span<const Operator> operators() { return kOperators; }
std::span<const Function> functions() { return kFunctions; }

Operand negated(Operand a) {
  if (a.kind == Kind::kInteger) return checked(-Wide{a.integer});
  a.real = -as_real(a);
  return a;
}

Operand number(Operand a) {
  as_real(a);  // refuses a word
  return a;
}

Operand truth(Operand a) { return flag(as_truth(a)); }
Operand opposite(Operand a) { return flag(!as_truth(a)); }

}  // namespace runner::expression
