// What each operator and function does. The parser knows them only through these tables.
#pragma once

#include <span>
#include <string_view>

#include "experiment/expression/operand.h"

namespace runner::expression {

using Unary = Operand (*)(Operand);
using Binary = Operand (*)(Operand, Operand);

// Python's order, loosest first.
enum Precedence { kOr, kAnd, kNot, kComparison, kShift, kSum, kProduct, kSign, kPower };

struct Operator {
  std::string_view name;
  Precedence precedence;
  Binary apply = nullptr;  // none for `and` and `or`, which may skip their right side
};

struct Function {
  std::string_view name;
  Unary unary = nullptr;
  Binary binary = nullptr;
  bool folds = false;  // takes more than two arguments too
};

std::span<const Operator> operators();
std::span<const Function> functions();

Operand negated(Operand a);
Operand number(Operand a);
Operand truth(Operand a);
Operand opposite(Operand a);

}  // namespace runner::expression
