#include "init/signature.h"

#include <algorithm>
#include <set>

#include "base/outcome.h"
#include "base/text.h"
#include "compile/probe.h"
#include "measure/arguments.h"

namespace runner::init {
namespace {

std::string last_name_in(const std::string& type) {
  Tokens tokens = lex(type.substr(0, type.find('<'))).code;
  std::erase_if(tokens, [](const std::string& token) {
    return !is_name(token) || token == "const" || token == "volatile";
  });
  return tokens.empty() ? "" : tokens.back();
}

// 4 for float4, 2 for __half2, 1 for a scalar.
int64_t lanes_of(const std::string& type) {
  const std::string name = last_name_in(type);
  if (name.starts_with("__")) return name.ends_with('2') ? 2 : 1;
  const size_t digit = name.find_first_of("1234");
  return digit == std::string::npos ? 1 : name[digit] - '0';
}

// Whether the macro stands where only a type can: before a name, or at the start of a pointer parameter.
bool stands_for_type(const std::string& name, const Tokens& code) {
  for (size_t i = 0; i < code.size(); ++i) {
    if (code[i] == name && (is_name(token_at(code, i + 1)) || token_at(code, i - 1) == "const")) return true;
    if (code[i] != "__global__") continue;
    for (size_t at = i; at < code.size() && code[at] != "{"; ++at) {
      if (code[at] == "__launch_bounds__" && token_at(code, at + 1) == "(") at = closing(code, at + 1);
      if (token_at(code, at) == name && token_at(code, at + 1) == "*") return true;
    }
  }
  return false;
}

// Whether the compiler's messages named a macro that was not known yet.
bool learn_macros(std::string_view messages, Outline& outline) {
  constexpr std::string_view kBefore = "identifier \"";
  const size_t known = outline.macros.size();
  for (const std::string& line : split(messages, '\n')) {
    if (!line.contains(kBefore) || !line.contains("\" is undefined") || line.starts_with("steps(")) continue;
    const std::string name = split(line.substr(line.find(kBefore)), '"').at(1);
    if (named(outline.macros, name) == nullptr && !has_sequence(outline.code, {name, "("}))
      outline.macros.push_back({.name = name, .is_type = stands_for_type(name, outline.code)});
  }
  return outline.macros.size() > known;
}

Unit unit_of(const fs::path& source, const Signature& signature) {
  Unit unit{.source = source, .cc = nominal_gpu().cc};
  Tokens arguments;
  for (const Knob& knob : signature.knobs) {
    const std::string value = knob.is_type ? "float" : std::to_string(first_value(knob, signature.geometry));
    (knob.is_macro ? unit.defines[knob.name] : arguments.emplace_back()) = value;
  }
  unit.entries = {
      {signature.text.name + (signature.text.is_template ? text("<{}>", join(arguments, ", ")) : "")}};
  return unit;
}

// Turns parameters into slots. A struct's fields, and the size of one that is pointed to, take a compile
// more.
class SlotReader {
 public:
  SlotReader(Unit unit, const Outline& outline, CompilePool& compiles)
      : unit_(std::move(unit)), outline_(outline), compiles_(compiles) {}

  std::vector<Slot> read(const Tokens& names, const std::vector<size_t>& path = {}) {
    if (!path.empty()) unit_.entries[0].structs.push_back({path, names.size()});
    std::vector<Parameter> parameters = parameters_in(unit_);
    for (const size_t step : path) parameters = std::vector(parameters.at(step).fields);
    std::vector<Slot> slots;
    for (size_t i = 0; i < parameters.size(); ++i) {
      std::vector<size_t> inner = path;
      inner.push_back(i);
      const std::string name(token_at(names, i));
      slots.push_back(slot_of(name.empty() ? text("arg{}", i + 1) : name, parameters[i], inner));
    }
    return slots;
  }

 private:
  std::vector<Parameter> parameters_in(const Unit& unit) {
    return compiles_.request(unit).get().symbols.at(0).parameters;
  }

  [[noreturn]] static void refuse(const std::string& name, const std::string& type) {
    throw CaseError(Status::kCompileError, text("there is no way to make up '{}', a {}", name, type));
  }

  Slot slot_of(const std::string& name, const Parameter& parameter, const std::vector<size_t>& path) {
    const std::string& type = parameter.type;
    if (parameter.is_enum || type == "bool") return {name, Slot::Kind::kFlag};
    const size_t star = type.find('*', type.rfind('>') + 1);
    if (star != std::string::npos && (!type.ends_with(']') || type.contains("(*")))
      return pointer_slot(name, type, star);
    const auto number = type.ends_with(']') ? std::nullopt : element_type_of(type);
    if (number && parameter.size == static_cast<size_t>(size_of(*number)))
      return {name, is_real(*number) ? Slot::Kind::kReal : Slot::Kind::kInteger, *number};
    return {.name = name, .kind = Slot::Kind::kStruct, .fields = read(field_names(name, type), path)};
  }

  Tokens field_names(const std::string& name, const std::string& type) const {
    constexpr size_t kMostFields = 64;
    Tokens names;
    if (type.ends_with(']')) {
      const size_t count = std::stoul(type.substr(type.find('[') + 1));
      for (size_t i = 0; i < count && count <= kMostFields; ++i) names.push_back(text("{}{}", name, i));
    } else if (const auto known = outline_.structs.find(last_name_in(type));
               known != outline_.structs.end()) {
      names = known->second.fields;
    } else if (type == "dim3" || element_type_of(type)) {
      for (int64_t i = 0; i < lanes_of(type); ++i) names.push_back(text("{}_{}", name, "xyzw"[i]));
    }
    if (names.empty()) refuse(name, type);
    return names;
  }

  Slot pointer_slot(const std::string& name, const std::string& type, size_t star) {
    if (type.find('*', star + 1) != std::string::npos || type.contains(")(")) refuse(name, type);
    const bool to_rows = type[star - 1] == '(';
    const std::string target = type.substr(0, to_rows ? star - 1 : star);
    Slot slot{.name = name,
              .kind = Slot::Kind::kPointer,
              .is_const = std::ranges::contains(lex(target).code, "const")};
    if (const auto number = element_type_of(last_name_in(target) == "void" ? "float" : target)) {
      slot.type = *number;
      slot.lanes = lanes_of(target);
      slot.is_mixed = last_name_in(target) == "bool";
    } else {
      describe_record(target, slot);
    }
    for (size_t open = star; (open = type.find('[', open + 1)) != std::string::npos;)
      slot.lanes *= std::stoll(type.substr(open + 1));
    return slot;
  }

  // A struct of floats alone is so many floats; any other is bytes.
  void describe_record(const std::string& type, Slot& slot) {
    const auto known = outline_.structs.find(last_name_in(type));
    std::set<Type> types;
    for (const std::string& token : known != outline_.structs.end() ? known->second.body : Tokens()) {
      if (const auto number = element_type_of(token == "unsigned" || token.ends_with("_t") ? "int" : token))
        types.insert(*number);
    }
    slot.is_mixed = types.size() != 1;
    slot.type = slot.is_mixed ? Type::kUint8 : *types.begin();

    const TemporaryFolder folder;
    Unit unit = unit_;
    unit.source = folder.path() / "element.cu";
    unit.entries = {{"runner_element"}};
    replace_file(unit.source, wrapper_source({.kind = Unit::Kind::kCudaLibrary, .source = unit_.source}) +
                                  text("__global__ void runner_element({}) {{}}\n", type));
    slot.lanes = static_cast<int64_t>(parameters_in(unit).at(0).size) / size_of(slot.type);
  }

  Unit unit_;
  const Outline& outline_;
  CompilePool& compiles_;
};

}  // namespace

Signature read_signature(const fs::path& source, const KernelText& kernel, Outline& outline,
                         CompilePool& compiles) {
  while (true) {
    Signature signature{kernel, kernel.template_parameters};
    signature.knobs.append_range(outline.macros);
    signature.geometry = geometry_of(kernel, signature.knobs, outline);
    try {
      signature.slots = SlotReader(unit_of(source, signature), outline, compiles).read(kernel.parameters);
      return signature;
    } catch (const CaseError& error) {
      if (!learn_macros(error.what(), outline)) throw;
    }
  }
}

}  // namespace runner::init
