#include <algorithm>

#include "base/text.h"
#include "experiment/expression/program.h"
#include "experiment/expression/tokens.h"

namespace runner::expression {
namespace {

using Code = Instruction::Code;

size_t index_in(std::vector<std::string>& known, std::string_view name) {
  const auto index = static_cast<size_t>(std::ranges::find(known, name) - known.begin());
  if (index == known.size()) known.emplace_back(name);
  return index;
}

const Function& function_named(const Token& name) {
  const auto found = std::ranges::find(functions(), name.spelling, &Function::name);
  if (found != functions().end()) return *found;
  std::vector<std::string> known = {"if", "count", "has_file"};
  for (const Function& function : functions()) known.emplace_back(function.name);
  throw Mistake{text("unknown function '{}'", name.spelling), suggest(name.spelling, known), name.offset};
}

// Precedence climbing. Chains such as a + b + c are loops; only nesting recurses.
class Parser {
 public:
  explicit Parser(std::string_view source) : tokens_(tokens_of(source)) {}

  Program whole() && {
    expression(kOr);
    if (next().kind != Token::Kind::kEnd) throw leftover();
    return std::move(program_);
  }

 private:
  const Token& next() const { return tokens_[position_]; }
  const Token& take() { return tokens_[position_++]; }

  bool accept(std::string_view symbol) {
    if (next().spelling != symbol) return false;
    ++position_;
    return true;
  }

  const Operator* next_operator() const {
    const auto found = std::ranges::find(operators(), next().spelling, &Operator::name);
    return found == operators().end() ? nullptr : &*found;
  }

  size_t emit(const Instruction& instruction) {
    program_.instructions.push_back(instruction);
    return program_.instructions.size() - 1;
  }
  void emit(const Token& at, Unary apply) {
    emit({.code = Code::kUnary, .offset = at.offset, .unary = apply});
  }
  void emit(const Token& at, Binary apply) {
    emit({.code = Code::kBinary, .offset = at.offset, .binary = apply});
  }
  void land(size_t jump) { program_.instructions[jump].index = program_.instructions.size(); }

  Mistake leftover() const {
    const auto& [kind, spelling, offset, number] = next();
    if (spelling == ")") return {"this ) closes nothing", "", offset};
    if (spelling == ",") {
      return {"a comma cannot stand here",
              "write a large number as 1_000_000, a fraction as 1.5 and a list as [1, 2]", offset};
    }
    if (spelling == "if") return {"'if' is a function here", "write if(condition, a, b)", offset};
    return {text("an operator is missing before '{}'", spelling), "", offset};
  }

  void close(const Token& opener) {
    if (accept(")")) return;
    if (next().kind == Token::Kind::kEnd) throw Mistake{"this ( is not closed", "add a )", opener.offset};
    throw leftover();
  }

  void expression(int loosest) {
    if (++depth_ > kDeepestNesting) {
      throw Mistake{text("the expression nests more than {} deep", kDeepestNesting),
                    "name its parts in 'let'", next().offset};
    }
    prefixed(loosest);
    for (const Operator* found = next_operator(); found != nullptr && found->precedence >= loosest;
         found = next_operator()) {
      if (found->precedence == kComparison) {
        comparisons();
        continue;
      }
      const Token& symbol = take();
      if (found->apply == nullptr) {
        const size_t skip = emit({found->precedence == kAnd ? Code::kAnd : Code::kOr, symbol.offset});
        expression(found->precedence + 1);
        land(skip);
        emit(symbol, truth);
      } else {
        // A power groups to the right, and its exponent may have a sign.
        expression(found->precedence == kPower ? kSign : found->precedence + 1);
        emit(symbol, found->apply);
      }
    }
    --depth_;
  }

  void comparisons() {
    std::vector<size_t> links;
    for (const Operator* found = next_operator(); found != nullptr && found->precedence == kComparison;
         found = next_operator()) {
      const size_t offset = take().offset;
      expression(kShift);
      links.push_back(emit({.code = Code::kLink, .offset = offset, .binary = found->apply}));
    }
    program_.instructions.back().code = Code::kBinary;
    for (const size_t link : links) land(link);
  }

  void prefixed(int loosest) {
    const Token& first = next();
    if (accept("not") || accept("!")) {
      if (loosest > kNot)
        throw Mistake{"a negation cannot stand here", "put it in parentheses", first.offset};
      expression(kNot);
      emit(first, opposite);
    } else if (accept("-") || accept("+")) {
      expression(kSign);
      emit(first, first.spelling == "-" ? negated : number);
    } else if (accept("(")) {
      expression(kOr);
      close(first);
    } else {
      atom();
    }
  }

  void atom() {
    const Token& token = take();
    if (token.kind == Token::Kind::kNumber) {
      emit({.code = Code::kNumber, .offset = token.offset, .number = token.number});
    } else if (token.kind == Token::Kind::kWord) {
      emit({Code::kWord, token.offset,
            index_in(program_.words, token.spelling.substr(1, token.spelling.size() - 2))});
    } else if (token.kind != Token::Kind::kName) {
      throw Mistake{token.kind == Token::Kind::kEnd ? "a value is missing at the end"
                                                    : text("a value is missing before '{}'", token.spelling),
                    "", token.offset};
    } else if (next().spelling == "(") {
      call(token);
    } else {
      emit({Code::kName, token.offset, index_in(program_.names, token.spelling)});
    }
  }

  void call(const Token& name) {
    const Token& opener = take();
    if (name.spelling == "count" || name.spelling == "has_file") {
      buffer_fact(name);
    } else if (name.spelling == "if") {
      choice(name);
    } else {
      arguments(name);
    }
    close(opener);
  }

  void buffer_fact(const Token& name) {
    if (next().kind != Token::Kind::kName)
      throw Mistake{text("{} takes a buffer's name", name.spelling), "", next().offset};
    emit(
        {Code::kName, name.offset, index_in(program_.names, text("{}({})", name.spelling, take().spelling))});
  }

  // Unless the call is cut short or broken in another way, which close() reports better.
  void expect_comma(bool wanted, const Token& name, std::string_view count) {
    if (next().spelling == (wanted ? ")" : ",")) {
      throw Mistake{text("{} takes {}", name.spelling, count), "", name.offset};
    }
    if (wanted && !accept(",")) close(*(&name + 1));
  }

  void choice(const Token& name) {
    constexpr std::string_view kCount = "three arguments: a condition and two values";
    expression(kOr);
    expect_comma(true, name, kCount);
    const size_t to_second = emit({Code::kJumpUnless, name.offset});
    expression(kOr);
    expect_comma(true, name, kCount);
    const size_t to_end = emit({Code::kJump, name.offset});
    land(to_second);
    expression(kOr);
    land(to_end);
    expect_comma(false, name, kCount);
  }

  void arguments(const Token& name) {
    const Function& function = function_named(name);
    expression(kOr);
    if (function.unary != nullptr) {
      emit(name, function.unary);
      return expect_comma(false, name, "one argument");
    }
    const std::string_view count = function.folds ? "two or more arguments" : "two arguments";
    expect_comma(true, name, count);
    do {
      expression(kOr);
      emit(name, function.binary);
    } while (function.folds && accept(","));
    expect_comma(false, name, count);
  }

  std::vector<Token> tokens_;
  size_t position_ = 0;
  int depth_ = 0;
  Program program_;
};

}  // namespace

Program parse(std::string_view source) {
  if (source.size() > kLongestSource) {
    throw Mistake{text("the expression is longer than {} characters", kLongestSource),
                  "name its parts in 'let'"};
  }
  if (trim(source).empty()) throw Mistake{"the expression is empty"};
  return Parser(source).whole();
}

}  // namespace runner::expression
