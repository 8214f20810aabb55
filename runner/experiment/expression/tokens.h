#pragma once

#include <string_view>
#include <vector>

#include "experiment/expression/operand.h"

namespace runner::expression {

struct Token {
  enum class Kind { kNumber, kWord, kName, kSymbol, kEnd };

  Kind kind = Kind::kEnd;
  std::string_view spelling;  // a word's includes its quotes
  size_t offset = 0;
  Operand number{};
};

// `and`, `or` and `not` are symbols; `true` and `false` are numbers. The last token is kEnd. Throws Mistake.
std::vector<Token> tokens_of(std::string_view source);

bool is_keyword(std::string_view name);

}  // namespace runner::expression
