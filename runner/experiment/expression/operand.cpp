#include "experiment/expression/operand.h"

#include <cmath>

#include "base/text.h"

namespace runner::expression {

Operand real_operand(double value) {
  if (std::isnan(value)) throw Mistake{"the result is not a real number"};
  if (std::isinf(value)) throw Mistake{"the result is infinite, or too large for a real"};
  return {.kind = Operand::Kind::kReal, .real = value};
}

double as_real(Operand operand) {
  if (operand.kind == Operand::Kind::kWord) {
    throw Mistake{text("'{}' is a word, and a number is needed", *operand.word),
                  "words can be compared with == and !=, and chosen with if()"};
  }
  return operand.kind == Operand::Kind::kReal ? operand.real : static_cast<double>(operand.integer);
}

int64_t as_integer(Operand operand) {
  if (operand.kind == Operand::Kind::kInteger) return operand.integer;
  const double value = as_real(operand);
  if (value != std::floor(value)) {
    throw Mistake{text("{} is not a whole number", value),
                  "/ gives a real: divide with // or ceil_div(), or round with floor(), ceil() or round()"};
  }
  if (std::fabs(value) >= 0x1p63) throw Mistake{text("{} does not fit in a 64-bit integer", value)};
  if (std::fabs(value) >= 0x1p53 && !operand.exact) {
    throw Mistake{text("the real {} is beyond 2**53 and may have been rounded", value),
                  "work in integers throughout, such as 10**18 and //"};
  }
  return static_cast<int64_t>(value);
}

bool as_truth(Operand operand) { return as_real(operand) != 0; }

}  // namespace runner::expression
