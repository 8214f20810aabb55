#include "experiment/units.h"

#include <algorithm>

#include "base/ascii.h"
#include "experiment/fields.h"

namespace runner {
namespace {

std::string cxx_text(const Value& value) {
  const auto* word = std::get_if<std::string>(&value);
  const auto type = word != nullptr ? type_named(*word) : std::nullopt;
  return type ? std::string(cxx_name_of(*type)) : to_string(value);
}

// An expression's value, or C++ words such as "unsigned int" as they stand.
std::string define_text(const Node& define, const Scope& scope) {
  const std::vector<std::string> words = split(define.scalar, ' ');
  const bool plain = std::ranges::all_of(words, [&](const std::string& word) {
    return is_identifier(word) && !scope.contains(word) && word != "true" && word != "false";
  });
  if (!plain) return cxx_text(expression_of(define).evaluate(scope));

  std::vector<std::string> numbers;
  for (const auto& [name, value] : scope) {
    if (value != Value(name) && name.size() > 2) numbers.push_back(name);
  }
  // The preprocessor would take a misspelt name for 0.
  if (const std::string mend = suggest(define.scalar, numbers); mend.starts_with("did you mean")) {
    throw InputError(define.at, text("unknown name '{}'", define.scalar),
                     text("{} For the word itself, write \"'{}'\"", mend, define.scalar));
  }
  return define.scalar;
}

// "add<T, ITEMS>" with the values of the names among its template arguments.
std::string instantiate(const std::string& name, const Scope& scope) {
  const auto in_name = [](char c) { return is_name_part(c) || c == '.' || c == ':'; };
  const size_t open = std::min(name.find('<'), name.size());
  std::string instance = name.substr(0, open);
  for (auto next = name.begin() + static_cast<std::ptrdiff_t>(open); next != name.end();) {
    const auto end = in_name(*next) ? std::find_if_not(next, name.end(), in_name) : next + 1;
    const std::string token(next, end);
    instance += scope.contains(token) ? cxx_text(scope.at(token)) : token;
    next = end;
  }
  return instance;
}

void add_structs(const std::vector<Argument>& arguments, std::vector<size_t> path,
                 std::vector<StructQuery>& queries) {
  path.push_back(0);
  for (; path.back() < arguments.size(); ++path.back()) {
    const auto* fields = std::get_if<std::vector<Argument>>(&arguments[path.back()].value);
    if (fields == nullptr || fields->empty()) continue;
    if (const StructQuery query{path, fields->size()}; !std::ranges::contains(queries, query))
      queries.push_back(query);
    add_structs(*fields, path, queries);
  }
}

}  // namespace

UnitList::UnitList(const Variant& variant, const Scope& scope, const DeviceFacts& device)
    : variant_(variant), scope_(scope), device_(device) {
  for (const Node& define : variant.defines) defines_[define.key] = define_text(define, scope);
}

void UnitList::add_kernel(Target& kernel, const std::vector<Argument>& arguments) {
  kernel.name = instantiate(kernel.name, scope_);
  add_structs(arguments, {}, add(kernel, unit_for(kernel, Unit::Kind::kModule, true)).structs);
}

void UnitList::add_variable(Target& variable) {
  variable.name = instantiate(variable.name, scope_);
  add(variable, unit_for(variable, Unit::Kind::kModule, true)).variable = true;
}

void UnitList::add_function(Target& function) {
  const bool cuda = variant_.device == DeviceKind::kCuda || function.source.ends_with(".cu");
  add(function, unit_for(function, cuda ? Unit::Kind::kCudaLibrary : Unit::Kind::kHostLibrary, true));
}

void UnitList::add_generator(Target& function) {
  const bool cuda = function.source.ends_with(".cu");
  add(function, unit_for(function, cuda ? Unit::Kind::kCudaLibrary : Unit::Kind::kHostLibrary, false));
}

Unit UnitList::unit_for(const Target& target, Unit::Kind kind, bool variants_own) const {
  Unit unit{.kind = kind, .source = target.source};
  if (kind != Unit::Kind::kHostLibrary) {
    unit.cc = device_.cc;
    unit.portable = device_.emulated;
  }
  if (variants_own) {
    unit.defines = defines_;
    unit.options = variant_.options;
    if (kind != Unit::Kind::kModule) unit.libraries = variant_.libraries;
  }
  return unit;
}

Entry& UnitList::add(Target& target, Unit unit) {
  const auto same = std::ranges::find_if(units_, [&](const Unit& other) {
    unit.entries = other.entries;
    return other == unit;
  });
  target.unit = same - units_.begin();
  if (same == units_.end()) units_.emplace_back(std::move(unit)).entries.clear();
  std::vector<Entry>& entries = units_[target.unit].entries;
  if (named(entries, target.name) == nullptr) entries.push_back({target.name});
  target.entry = named(entries, target.name) - entries.data();
  return entries[target.entry];
}

}  // namespace runner
