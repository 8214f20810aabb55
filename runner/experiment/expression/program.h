// An expression as instructions for a stack machine. A search evaluates its conditions millions of times:
// running a program neither allocates nor recurses, however long the expression is.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "experiment/expression.h"
#include "experiment/expression/operations.h"

namespace runner::expression {

inline constexpr size_t kLongestSource = 10'000;
// Each level of nesting leaves at most one operand waiting, so this bounds the stack too.
inline constexpr int kDeepestNesting = 100;

struct Instruction {
  enum class Code {
    kNumber,
    kWord,
    kName,
    kUnary,
    kBinary,
    kLink,  // the a < b of a < b < c: leaves b if it holds, or else leaves 0 and jumps
    kAnd,   // drops a true operand, or else leaves it and jumps
    kOr,    // drops a false operand, or else leaves it and jumps
    kJumpUnless,
    kJump
  };

  Code code = Code::kNumber;
  size_t offset = 0;  // in the source
  size_t index = 0;   // of a word, a name or the instruction to jump to
  Operand number{};
  Unary unary = nullptr;
  Binary binary = nullptr;
};

struct Program {
  std::vector<Instruction> instructions;
  std::vector<std::string> names, words;
};

// Both throw Mistake.
Program parse(std::string_view source);
Operand run(const Program& program, const Scope& scope);

}  // namespace runner::expression
