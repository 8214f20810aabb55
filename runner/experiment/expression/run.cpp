#include <array>

#include "base/text.h"
#include "experiment/expression/program.h"

namespace runner::expression {
namespace {

Operand look_up(const std::string& name, const Scope& scope) {
  const auto found = scope.find(name);
  if (found == scope.end()) throw Mistake{text("unknown name '{}'", name), suggest(name, keys_of(scope))};
  if (const auto* integer = std::get_if<int64_t>(&found->second)) return integer_operand(*integer);
  if (const auto* real = std::get_if<double>(&found->second)) return real_operand(*real);
  return word_operand(std::get<std::string>(found->second));
}

class Machine {
 public:
  Machine(const Program& program, const Scope& scope) : program_(program), scope_(scope) {}

  // Says whether to jump.
  bool execute(const Instruction& instruction) {
    using enum Instruction::Code;
    switch (instruction.code) {
      case kNumber:
        push(instruction.number);
        return false;
      case kWord:
        push(word_operand(program_.words[instruction.index]));
        return false;
      case kName:
        push(look_up(program_.names[instruction.index], scope_));
        return false;
      case kUnary:
        top() = instruction.unary(top());
        return false;
      case kBinary: {
        const Operand right = pop();
        top() = instruction.binary(top(), right);
        return false;
      }
      case kLink: {
        const Operand right = pop();
        const bool holds = as_truth(instruction.binary(top(), right));
        top() = holds ? right : integer_operand(0);
        return !holds;
      }
      case kAnd:
      case kOr: {
        const bool settled = as_truth(top()) == (instruction.code == kOr);
        if (!settled) pop();
        return settled;
      }
      case kJumpUnless:
        return !as_truth(pop());
      case kJump:
        break;
    }
    return true;
  }

  Operand& top() { return stack_[height_ - 1]; }

 private:
  void push(Operand operand) { stack_[height_++] = operand; }
  Operand pop() { return stack_[--height_]; }

  const Program& program_;
  const Scope& scope_;
  std::array<Operand, kDeepestNesting + 1> stack_;  // not cleared: that would cost more than most programs
  size_t height_ = 0;
};

}  // namespace

Operand run(const Program& program, const Scope& scope) {
  Machine machine(program, scope);
  size_t next = 0;
  try {
    while (next < program.instructions.size()) {
      const Instruction& instruction = program.instructions[next];
      next = machine.execute(instruction) ? instruction.index : next + 1;
    }
  } catch (Mistake& mistake) {
    mistake.offset = program.instructions[next].offset;
    throw;
  }
  return machine.top();
}

}  // namespace runner::expression
