#include "init/outline.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "experiment/expression.h"

namespace runner::init {
namespace {

using Bodies = std::map<std::string, Tokens>;

TokenSpan inside(TokenSpan tokens, size_t open) {
  return tokens.subspan(open + 1, closing(tokens, open) - open - 1);
}

std::optional<int64_t> integer_in(TokenSpan tokens, const std::map<std::string, int64_t>& constants) {
  std::string source;
  for (const std::string& token : tokens) {
    if (constants.contains(token)) {
      source += text("({})", constants.at(token));
    } else if (token == "/") {
      source += "//";
    } else {
      source += is_name(token) ? token : token.substr(0, token.find_first_of("uUlL"));
    }
  }
  try {
    const Value value = Expression(source).evaluate({});
    if (const auto* integer = std::get_if<int64_t>(&value)) return *integer;
  } catch (const InputError&) {
    return std::nullopt;
  }
  return std::nullopt;
}

// The name in "const float* __restrict__ x[4] = y"; empty where only a type stands.
std::string declared_name(TokenSpan declaration) {
  constexpr std::array<std::string_view, 13> kKeywords = {
      "const", "volatile", "__restrict__", "__restrict", "unsigned", "int", "long",
      "short", "char",     "float",        "double",     "bool",     "void"};
  std::string name;
  for (const std::string& token : declaration) {
    if (token == "[" || token == "=" || token == "{") break;
    if (is_name(token) && !std::ranges::contains(kKeywords, token)) name = token;
  }
  return name;
}

StructText struct_in(TokenSpan body) {
  StructText found{.body = {body.begin(), body.end()}};
  for (size_t start = 0, i = 0; i < body.size(); ++i) {
    if (body[i] == ":" && i == start + 1) start = i + 1;
    if (body[i] == "{") i = closing(body, i);
    const TokenSpan member = body.subspan(start, std::min(i, body.size()) - std::min(start, i));
    const bool is_function = std::ranges::find(member, "(") < std::ranges::find(member, "=") ||
                             std::ranges::contains(member, "operator");
    if (token_at(body, i) != ";" && !(token_at(body, i) == "}" && is_function)) continue;
    start = i + 1;
    if (is_function || std::ranges::contains(member, "static") || std::ranges::contains(member, "using") ||
        std::ranges::contains(member, "typedef"))
      continue;
    for (const Tokens& declarator : parts_of(member, ",")) found.fields.push_back(declared_name(declarator));
  }
  return found;
}

void read_directives(const std::vector<Tokens>& directives, Outline& outline, Bodies& bodies) {
  const bool own_headers = std::ranges::contains(directives, Tokens{"include", "\""});
  for (size_t i = 0; i < directives.size(); ++i) {
    const Tokens& line = directives[i];
    if (line.size() < 2 || line[0] != "define") continue;
    const TokenSpan value = TokenSpan(line).subspan(2);
    if (!bodies.try_emplace(line[1], value.begin(), value.end()).second) continue;
    const auto integer = integer_in(value, outline.constants);
    if (!integer) continue;
    if (i > 0 && directives[i - 1] == Tokens{"ifndef", line[1]}) {
      outline.macros.push_back({.name = line[1], .value = integer});
    } else {
      outline.constants[line[1]] = *integer;
    }
  }
  // The preprocessor takes an unknown name for 0. A header may define any of them, though.
  for (const Tokens& line : directives) {
    if (own_headers || line.empty() || (line[0] != "if" && line[0] != "elif") ||
        std::ranges::contains(line, "defined"))
      continue;
    for (const std::string& name : TokenSpan(line).subspan(1)) {
      const bool predefined =
          name.starts_with('_') || name.contains("VERSION") || name == "true" || name == "false";
      if (is_name(name) && !predefined && !bodies.contains(name) && named(outline.macros, name) == nullptr)
        outline.macros.push_back({.name = name, .value = 0});
    }
  }
}

// Those up to the first whose default is more than a number.
std::vector<Knob> template_parameters_in(TokenSpan list, const Outline& outline) {
  std::vector<Knob> knobs;
  for (const Tokens& parameter : parts_of(list, ",")) {
    Knob knob{.name = declared_name(parameter),
              .is_type = parameter[0] == "class" || parameter[0] == "typename",
              .is_macro = false};
    if (const auto equals = std::ranges::find(parameter, "="); equals != parameter.end()) {
      knob.value = integer_in({equals + 1, parameter.end()}, outline.constants);
      if (!knob.value) break;
    } else if (parameter[0] == "bool") {
      knob.value = 0;
    }
    knobs.push_back(knob);
  }
  return knobs;
}

// `head` is all of a definition before its body.
void read_function(TokenSpan head, TokenSpan body, const std::string& scope, Outline& outline,
                   Bodies& bodies) {
  KernelText kernel{.body = {body.begin(), body.end()}};
  for (size_t i = 1; i < head.size() && kernel.name.empty(); ++i) {
    const std::string& before = head[i - 1];
    if (head[i] == "<" && before == "template") {
      kernel.is_template = true;
      kernel.template_parameters = template_parameters_in(inside(head, i), outline);
      i = closing(head, i);
    }
    if (token_at(head, i) != "(") continue;
    const std::vector<Tokens> arguments = parts_of(inside(head, i), ",");
    i = closing(head, i);
    if (before == "__launch_bounds__" && !arguments.empty())
      kernel.most_threads = integer_in(arguments[0], outline.constants);
    if (!is_name(before) || (before.starts_with("__") && before.ends_with("__"))) continue;
    kernel.name = scope + before;
    for (const Tokens& argument : arguments) kernel.parameters.push_back(declared_name(argument));
    if (std::ranges::contains(head, "__device__")) bodies[before] = kernel.body;
  }
  if (std::ranges::contains(head, "__global__") && !kernel.name.empty() &&
      named(outline.kernels, kernel.name) == nullptr)
    outline.kernels.push_back(std::move(kernel));
}

void read_variable(TokenSpan statement, Outline& outline) {
  const auto equals = std::ranges::find(statement, "=");
  if (std::ranges::contains(statement, "__constant__") && equals == statement.end())
    outline.constant_memory.push_back(declared_name(statement));
  if (equals == statement.end() ||
      !(std::ranges::contains(statement, "const") || std::ranges::contains(statement, "constexpr")))
    return;
  if (const auto value = integer_in({equals + 1, statement.end()}, outline.constants))
    outline.constants[declared_name(statement)] = *value;
}

void read_declarations(TokenSpan code, Outline& outline, Bodies& bodies) {
  Tokens scopes = {""};
  for (size_t start = 0, i = 0; i < code.size(); ++i) {
    const TokenSpan head = code.subspan(start, i - start);
    if (code[i] == ";") {
      read_variable(head, outline);
    } else if (code[i] == "}") {
      if (scopes.size() > 1) scopes.pop_back();
    } else if (code[i] != "{") {
      continue;
    } else if (const auto word = std::ranges::find(head, "namespace"); word != head.end()) {
      scopes.push_back(scopes.back() + join({word + 1, head.end()}, "") +
                       (word + 1 == head.end() ? "" : "::"));
    } else if (head.size() == 2 && head[0] == "extern") {
      scopes.push_back(scopes.back());
    } else {
      const TokenSpan body = inside(code, i);
      i = closing(code, i);
      if ((token_at(code, i + 1) != ";" && !std::ranges::contains(head, "typedef")) ||
          std::ranges::contains(head, "__global__")) {
        read_function(head, body, scopes.back(), outline, bodies);
      } else if (std::ranges::contains(head, "struct") || std::ranges::contains(head, "class")) {
        const StructText& found = outline.structs[declared_name(head)] = struct_in(body);
        if (std::ranges::contains(head, "typedef"))
          outline.structs[std::string(token_at(code, i + 1))] = found;
      }
    }
    start = i + 1;
  }
}

void append_used(Tokens& body, const Bodies& bodies) {
  std::set<std::string> seen;
  for (size_t i = 0; i < body.size(); ++i) {
    const auto used = bodies.find(body[i]);
    if (used == bodies.end() || !seen.insert(used->first).second) continue;
    body.emplace_back(";");
    body.append_range(used->second);
  }
}

}  // namespace

Outline outline_of(std::string_view source) {
  const Lexed lexed = lex(source);
  Outline outline{.code = lexed.code};
  Bodies bodies;
  read_directives(lexed.directives, outline, bodies);
  read_declarations(lexed.code, outline, bodies);
  for (KernelText& kernel : outline.kernels) append_used(kernel.body, bodies);
  return outline;
}

}  // namespace runner::init
