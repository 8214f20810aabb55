#include <rapidcheck.h>

#include <bit>
#include <cmath>
#include <optional>

#include "experiment/expression.h"
#include "support/support.h"

namespace runner {
namespace {

std::optional<int64_t> attempt(const std::string& source, const Scope& scope) {
  try {
    return Expression(source).integer(scope);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

// Of any magnitude, so that results land on both sides of overflow.
int64_t any_integer() {
  const auto bits = *rc::gen::resize(100, rc::gen::arbitrary<int64_t>());
  return bits >> *rc::gen::resize(100, rc::gen::inRange(0, 64));
}

struct Term {
  std::string source;
  int64_t value = 0;
  int precedence = 9;
};

// A random tree, written with no more parentheses than Python would need.
Term any_term(int depth) {
  const int pick = *rc::gen::resize(100, rc::gen::inRange(0, 10));
  if (depth == 0) return {std::to_string(pick), pick};
  const Term a = any_term(depth - 1);
  const Term b = any_term(*rc::gen::resize(100, rc::gen::inRange(0, depth)));
  const auto side = [](const Term& term, int least) {
    return term.precedence < least ? "(" + term.source + ")" : term.source;
  };
  const auto infix = [&](const char* symbol, int64_t value, int level) {
    return Term{side(a, level) + symbol + side(b, level + 1), value, level};
  };
  const std::vector<Term> choices = {infix(" or ", a.value != 0 || b.value != 0 ? 1 : 0, 0),
                                     infix(" and ", a.value != 0 && b.value != 0 ? 1 : 0, 1),
                                     {"not " + side(a, 2), a.value == 0 ? 1 : 0, 2},
                                     {side(a, 4) + "<" + side(b, 4), a.value < b.value ? 1 : 0, 3},
                                     infix("+", a.value + b.value, 4),
                                     infix("-", a.value - b.value, 4),
                                     infix("*", a.value * b.value, 5),
                                     {"-" + side(a, 6), -a.value, 6},
                                     {text("max({}, {})", a.source, b.source), std::max(a.value, b.value)},
                                     {text("if({}, {}, 7)", a.source, b.source), a.value != 0 ? b.value : 7}};
  return choices[pick];
}

}  // namespace

TEST_CASE("a random tree has the value that its structure gives") {
  CHECK(rc::check([] {
    const Term term = any_term(4);
    RC_LOG() << term.source;
    RC_ASSERT(Expression(term.source).integer({}) == term.value);
  }));
}

TEST_CASE("integer arithmetic is exact, and refused just where it overflows") {
  CHECK(rc::check([] {
    const int64_t a = any_integer();
    const int64_t b = any_integer();
    const Scope scope = {{"a", a}, {"b", b}};
    int64_t exact = 0;
    const auto unless = [&](bool overflows) { return overflows ? std::nullopt : std::optional(exact); };
    RC_ASSERT(attempt("a + b", scope) == unless(__builtin_add_overflow(a, b, &exact)));
    RC_ASSERT(attempt("a - b", scope) == unless(__builtin_sub_overflow(a, b, &exact)));
    RC_ASSERT(attempt("a * b", scope) == unless(__builtin_mul_overflow(a, b, &exact)));
  }));
}

TEST_CASE("quotient, remainder and ceil_div agree") {
  CHECK(rc::check([] {
    const Scope scope = {{"a", any_integer() / 4}, {"b", any_integer() / 4}};
    RC_PRE(Expression("b").truth(scope));
    for (const char* law : {"a // b * b + a % b == a", "0 <= a % b < b or b < a % b <= 0",
                            "ceil_div(a, b) == a // b + (a % b != 0)"}) {
      RC_ASSERT(Expression(law).truth(scope));
    }
  }));
}

TEST_CASE("a value's text reads back as the same value") {
  CHECK(rc::check([] {
    const auto real = std::bit_cast<double>(*rc::gen::resize(100, rc::gen::arbitrary<uint64_t>()));
    RC_PRE(std::isfinite(real));
    for (const Value& value :
         {Value(real), Value(any_integer() | 1), Value(static_cast<double>(any_integer()))}) {
      RC_ASSERT(Expression(to_string(value)).evaluate({}) == value);
    }
  }));
}

}  // namespace runner
