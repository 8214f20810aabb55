#include "compile/probe.h"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "base/ascii.h"
#include "base/files.h"
#include "base/outcome.h"
#include "base/text.h"

namespace runner {
namespace {

constexpr std::string_view kProbeTemplates = R"(
template <class...> struct runner_list {};
template <unsigned long, unsigned long, int, class> struct runner_type {};
template <class runner_T> struct runner_bare { using type = runner_T; };
template <class runner_T> struct runner_bare<runner_T&> : runner_bare<runner_T> {};
template <class runner_T> struct runner_bare<const runner_T> : runner_bare<runner_T> {};
template <class> struct runner_parameters;
template <class... runner_T> struct runner_parameters<void (*)(runner_T...)> : runner_bare<runner_list<runner_T...>> {};
template <class... runner_T> struct runner_parameters<void (*)(runner_T...) noexcept> : runner_bare<runner_list<runner_T...>> {};
template <int, class> struct runner_at : runner_bare<char> {};
template <int runner_N, class runner_H, class... runner_T>
struct runner_at<runner_N, runner_list<runner_H, runner_T...>> : runner_at<runner_N - 1, runner_list<runner_T...>> {};
template <class runner_H, class... runner_T> struct runner_at<0, runner_list<runner_H, runner_T...>> : runner_bare<runner_H> {};
template <class> struct runner_described;
template <class... runner_T> struct runner_described<runner_list<runner_T...>>
    : runner_bare<runner_list<runner_type<sizeof(runner_T), alignof(runner_T), __is_enum(runner_T), runner_T>...>> {};
template <class> constexpr bool runner_is_array = false;
template <class runner_T, unsigned long runner_N> constexpr bool runner_is_array<runner_T[runner_N]> = true;
template <class runner_T> __host__ __device__ runner_T& runner_some();
template <int, auto> __global__ void runner_entry() {}
template <int, int, class> __global__ void runner_types() {}
)";

// Names the type list of one struct's fields, which a structured binding reveals.
std::string struct_probe(const std::string& list, const std::string& outer, const StructQuery& query) {
  std::vector<std::string> names;
  std::vector<std::string> types;
  for (size_t field = 0; field < query.fields; ++field) {
    names.push_back(text("runner_{}", field));
    types.push_back(text("decltype(runner_{})", field));
  }
  return text(
      "template <class runner_T> __host__ __device__ auto {0}_of(runner_T& runner_struct) {{\n"
      "  if constexpr (__is_class(runner_T) || runner_is_array<runner_T>) {{\n"
      "    auto& [{3}] = runner_struct;  // {{struct: [...]}} must list every field\n"
      "    return runner_list<{4}>{{}};\n"
      "  }} else {{ return runner_list<>{{}}; }}\n"
      "}}\n"
      "using {0} = decltype({0}_of(runner_some<runner_at<{2}, {1}>::type>()));\n",
      list, outer, query.path.back(), join(names, ", "), join(types, ", "));
}

std::string entry_probes(const Entry& entry, size_t index) {
  std::string probes = text("template __global__ void runner_entry<{}, (&{})>();\n", index, entry.name);
  if (entry.variable) return probes;
  const auto list = [&](size_t number) { return text("runner_list_{}_{}", index, number); };
  probes += text("using {} = runner_parameters<decltype(&{})>::type;\n", list(0), entry.name);
  for (size_t i = 0; i < entry.structs.size(); ++i) {
    const std::vector<size_t> outer_path(entry.structs[i].path.begin(), entry.structs[i].path.end() - 1);
    const auto outer = std::ranges::find(entry.structs, outer_path, &StructQuery::path);
    probes += struct_probe(list(i + 1), list(outer_path.empty() ? 0 : outer - entry.structs.begin() + 1),
                           entry.structs[i]);
  }
  for (size_t i = 0; i <= entry.structs.size(); ++i) {
    probes += text("template __global__ void runner_types<{}, {}, runner_described<{}>::type>();\n", index, i,
                   list(i));
  }
  return probes;
}

std::string demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : symbol;
}

// The kernels and variables that the PTX declares, by demangled name.
std::map<std::string, std::string> declared_in(std::string_view ptx) {
  std::map<std::string, std::string> symbols;
  for (const std::string& line : split(ptx, '\n')) {
    if (!line.starts_with('.') ||
        !(line.contains(".entry ") || line.contains(".const ") || line.contains(".global ")))
      continue;
    const size_t entry = line.find(".entry ");
    const std::string_view head = trim(std::string_view(line).substr(
        0, line.find_first_of("([=;", entry == std::string::npos ? line.find(".align") : entry)));
    const std::string symbol(head.substr(head.find_last_of(" \t") + 1));
    symbols[demangled(symbol)] = symbol;
  }
  return symbols;
}

// The arguments of the template whose '<' ends `prefix`, from there on.
std::vector<std::string> template_arguments(std::string_view name, std::string_view prefix) {
  std::vector<std::string> arguments(1);
  int depth = 0;
  for (const char c : name.substr(prefix.size())) {
    depth += static_cast<int>(c == '<' || c == '(') - static_cast<int>(c == '>' || c == ')');
    if (depth < 0) break;
    if (c == ',' && depth == 0) {
      arguments.emplace_back();
    } else {
      arguments.back() += c;
    }
  }
  for (std::string& argument : arguments) argument = std::string(trim(argument));
  std::erase(arguments, "");
  return arguments;
}

std::vector<std::string> probe_arguments(const std::map<std::string, std::string>& symbols,
                                         const std::string& prefix) {
  const auto probe = symbols.lower_bound(prefix);
  if (probe == symbols.end() || !probe->first.starts_with(prefix)) {
    throw CaseError(Status::kCompileError, text("the compiler left out {}...>", prefix));
  }
  return template_arguments(probe->first, prefix);
}

std::string symbol_of(const std::map<std::string, std::string>& symbols, const Entry& entry, size_t index) {
  std::string target = probe_arguments(symbols, text("void runner_entry<{}, ", index)).at(0).substr(1);
  if (target.starts_with('(') && target.ends_with(')')) target = target.substr(1, target.size() - 2);
  if (symbols.contains(target)) return symbols.at(target);
  // An extern "C" kernel has its bare name, and some demanglers leave out a plain function's parameters.
  const std::string qualified = target.substr(0, target.find('(', target.rfind("namespace)") + 1));
  if (const auto found = symbols.lower_bound(qualified + "(");
      found != symbols.end() && found->first.starts_with(qualified + "(")) {
    return found->second;
  }
  const std::string bare = qualified.substr(qualified.rfind(':') + 1);
  if (symbols.contains(bare)) return bare;
  throw CaseError(Status::kCompileError,
                  entry.variable
                      ? text("'{}' is no __constant__ or __device__ variable that a kernel reads", entry.name)
                      : text("'{}' is not a __global__ function", entry.name));
}

std::vector<Parameter> types_of(const std::map<std::string, std::string>& symbols, size_t index,
                                size_t list) {
  std::vector<Parameter> types;
  for (const std::string& type :
       probe_arguments(symbols, text("void runner_types<{}, {}, runner_list<", index, list))) {
    const std::vector<std::string> facts = template_arguments(type, "runner_type<");
    types.push_back({facts.at(3), std::stoul(facts[0]), std::stoul(facts[1]), facts[2] == "1"});
  }
  return types;
}

int64_t spills_of(const std::string& symbol, std::string_view log) {
  constexpr std::string_view kBefore = "stack frame, ";
  const size_t at = log.find(kBefore, log.find("Function properties for " + symbol + "\n"));
  return at == std::string_view::npos ? 0 : std::stoll(std::string(log.substr(at + kBefore.size(), 20)));
}

}  // namespace

std::string wrapper_source(const Unit& unit) {
  // nvcc expands no macro in "#pragma unroll N", so such a name must be a constant as well.
  std::vector<std::string> unroll_factors;
  for (const std::string& line : split(read_file(unit.source), '\n')) {
    if (!line.contains("pragma") || !line.contains("unroll")) continue;
    std::string rest = line.substr(line.find("unroll") + std::string_view("unroll").size());
    std::ranges::replace_if(rest, std::not_fn(is_name_part), ' ');
    std::ranges::copy(split(rest, ' '), std::back_inserter(unroll_factors));
  }
  std::string source;
  for (const auto& [name, value] : unit.defines) {
    if (std::ranges::contains(unroll_factors, name))
      source += text("[[maybe_unused]] constexpr auto {} = {};\n", name, value);
    source += text("#define {} {}\n", name, value);
  }
  source += unit.source.contains("\"") ? text("#include <{}>\n", unit.source)
                                       : text("#include \"{}\"\n", unit.source);
  if (unit.kind != Unit::Kind::kModule) return source;

  // The entries may name a define, and the templates must not meet one called `type`.
  source += text("#undef type\n#line 1 \"steps\"\n{}", kProbeTemplates);
  for (size_t i = 0; i < unit.entries.size(); ++i) source += entry_probes(unit.entries[i], i);
  return source;
}

std::vector<Symbol> read_symbols(const Unit& unit, std::string_view ptx, std::string_view log) {
  const auto declared = declared_in(ptx);
  std::vector<Symbol> symbols;
  for (size_t index = 0; index < unit.entries.size(); ++index) {
    const Entry& entry = unit.entries[index];
    Symbol& symbol = symbols.emplace_back(Symbol{symbol_of(declared, entry, index)});
    if (entry.variable) continue;
    symbol.spill_bytes = spills_of(symbol.name, log);
    symbol.parameters = types_of(declared, index, 0);
    for (size_t i = 0; i < entry.structs.size(); ++i) {
      std::vector<Parameter>* list = &symbol.parameters;
      for (const size_t step : entry.structs[i].path)
        list = list != nullptr && step < list->size() ? &(*list)[step].fields : nullptr;
      if (list != nullptr) *list = types_of(declared, index, i + 1);
    }
  }
  return symbols;
}

}  // namespace runner
