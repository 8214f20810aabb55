// CUDA source as words. It is not preprocessed, so that the names of macros stay visible.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace runner::init {

using Tokens = std::vector<std::string>;
using TokenSpan = std::span<const std::string>;

struct Lexed {
  Tokens code;
  std::vector<Tokens> directives;  // without their '#'
};

// Drops comments and what is under "#if 0". Any literal in quotes is `"`; "blockIdx.x" and "::" are one
// token.
Lexed lex(std::string_view source);

// Empty beyond either end.
std::string_view token_at(TokenSpan tokens, size_t index);
bool is_name(std::string_view token);
bool has_sequence(TokenSpan tokens, const Tokens& sequence);

// The index of the bracket that closes the one at `open`, or the size.
size_t closing(TokenSpan tokens, size_t open);

// The non-empty parts between the separators that stand outside all brackets.
std::vector<Tokens> parts_of(TokenSpan tokens, std::string_view separator);

}  // namespace runner::init
