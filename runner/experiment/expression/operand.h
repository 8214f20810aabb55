#pragma once

#include <cstdint>
#include <string>

namespace runner::expression {

// A Value that is free to copy: a word stays in the program or the scope that owns it.
struct Operand {
  enum class Kind { kInteger, kReal, kWord };

  Kind kind;
  bool exact;  // a real literal that was not rounded, such as 1e18
  union {
    int64_t integer;
    double real;
    const std::string* word;
  };
};

// Expression turns this into an InputError. Operations leave the offset to their caller.
struct Mistake {
  std::string problem, mend;
  size_t offset = 0;
};

inline Operand integer_operand(int64_t value) { return {.kind = Operand::Kind::kInteger, .integer = value}; }
inline Operand word_operand(const std::string& word) { return {.kind = Operand::Kind::kWord, .word = &word}; }

// These throw Mistake.
Operand real_operand(double value);
double as_real(Operand operand);
int64_t as_integer(Operand operand);
bool as_truth(Operand operand);

}  // namespace runner::expression
