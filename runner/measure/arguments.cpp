#include "measure/arguments.h"

#include <algorithm>

#include "experiment/fields.h"

namespace runner {
namespace {

std::string unqualified(const std::string& type) {
  std::vector<std::string> words = split(type, ' ');
  std::erase_if(words, [](const std::string& word) {
    return word.empty() || word == "const" || word == "volatile" || word == "restrict";
  });
  return join(words, " ");
}

bool is_pointer(const Parameter& parameter) {
  return unqualified(parameter.type).ends_with('*') || parameter.type.contains("(*");
}

std::optional<Type> scalar_type_of(const std::string& type) {
  static const std::map<std::string, Type> types = [] {
    std::map<std::string, Type> all = {{"long", Type::kInt64},
                                       {"unsigned long", Type::kUint64},
                                       {"char", Type::kInt8},
                                       {"bool", Type::kUint8}};
    for (const std::string& name : type_names())
      all.emplace(cxx_name_of(*type_named(name)), *type_named(name));
    return all;
  }();
  const auto found = types.find(type);
  return found == types.end() ? std::nullopt : std::optional(found->second);
}

template <class T>
std::string bytes_of_value(const T& value, size_t size) {
  return {reinterpret_cast<const char*>(&value), size};
}

class Packer {
 public:
  Packer(const LaunchStep& launch, const Symbol& kernel, const ArgumentContext& context) : context_(context) {
    std::vector<std::string> types;
    types.reserve(kernel.parameters.size());
    for (const Parameter& parameter : kernel.parameters) types.push_back(parameter.type);
    signature_ = text("the kernel is {}({})", launch.kernel.name, join(types, ", "));
  }

  [[noreturn]] void refuse(const Location& at, const std::string& problem) const {
    throw InputError(at, problem, signature_);
  }

  std::string pack(const Argument& argument, const Parameter& parameter) const {
    return std::visit(Overloaded{[&](const Expression& scalar) { return pack_scalar(scalar, parameter); },
                                 [&](const Place& place) { return pack_buffer(place, parameter); },
                                 [&](const std::vector<Argument>& fields) {
                                   return pack_struct(fields, argument.at, parameter);
                                 },
                                 [&](const TensorMapArgument&) -> std::string {
                                   refuse(argument.at, "a tensor map must be a parameter of its own");
                                 }},
                      argument.value);
  }

  TensorMap pack_map(const TensorMapArgument& map, const Location& at, const Parameter& parameter) const {
    constexpr size_t kMapBytes = 128;
    constexpr size_t kMostAxes = 5;
    if (parameter.size != kMapBytes) refuse(at, text("a tensor map is given for a {}", parameter.type));
    if (map.shape.size() != map.box.size() || map.shape.size() > kMostAxes)
      refuse(at, "'shape' and 'box' need the same axes, five at most");
    TensorMap packed{.view = context_.view(map.place),
                     .swizzle = map.swizzle.integer(context_.scope(map.swizzle))};
    if (!std::ranges::contains(std::array<int64_t, 4>{0, 32, 64, 128}, packed.swizzle))
      refuse(at, "'swizzle' must be 0, 32, 64 or 128");
    int64_t room = packed.view.count;
    for (size_t axis = 0; axis < map.shape.size(); ++axis) {
      room /= packed.shape.emplace_back(
          integer_within(map.shape[axis], context_.scope(map.shape[axis]), "a tensor's side", 1));
      packed.box.push_back(
          integer_within(map.box[axis], context_.scope(map.box[axis]), "a box's side", 1, INT32_MAX));
    }
    if (room == 0) refuse(at, text("the tensor is larger than '{}'", map.place.buffer));
    return packed;
  }

 private:
  std::string pack_scalar(const Expression& scalar, const Parameter& parameter) const {
    const Scope& scope = context_.scope(scalar);
    const Value value = scalar.evaluate(scope);
    const auto* integer = std::get_if<int64_t>(&value);
    if (is_pointer(parameter) && value == Value(int64_t{0})) return std::string(parameter.size, '\0');

    std::optional<Type> type = scalar_type_of(parameter.type);
    if (parameter.is_enum)
      type = type_named(text("{}int{}", integer != nullptr && *integer >= 0 ? "u" : "", 8 * parameter.size));
    if (!type) {
      refuse(scalar.location(), text("the number {} is given for a {}, which needs {}", to_string(value),
                                     parameter.type, is_pointer(parameter) ? "a buffer" : "{struct: [...]}"));
    }
    const auto bits = integer != nullptr ? encode(*type, *integer) : encode(*type, scalar.real(scope));
    if (!bits || (parameter.type == "bool" && *bits > 1)) {
      refuse(scalar.location(),
             text("{} does not fit the parameter's type, {}", to_string(value), parameter.type));
    }
    return bytes_of_value(*bits, parameter.size);
  }

  std::string pack_buffer(const Place& place, const Parameter& parameter) const {
    const View view = context_.view(place);
    const std::string type = unqualified(parameter.type);
    const std::string target = unqualified(type.substr(0, std::min(type.find('('), type.size() - 1)));
    const auto wanted = element_type_of(target);
    // Whether plain char and bool are signed is not the kernel's concern.
    const bool any_byte = (target == "char" || target == "bool") && size_of(view.type) == 1;
    if (!is_pointer(parameter) || (wanted && *wanted != view.type && !any_byte)) {
      refuse(place.at,
             text("the {} buffer '{}' is given for a {}", name_of(view.type), place.buffer, parameter.type));
    }
    return bytes_of_value(view.data, sizeof view.data);
  }

  std::string pack_struct(const std::vector<Argument>& fields, const Location& at,
                          const Parameter& parameter) const {
    if (fields.size() != parameter.fields.size() || is_pointer(parameter) || scalar_type_of(parameter.type)) {
      refuse(at, text("a struct is given for a {}", parameter.type));
    }
    std::string bytes;
    const auto align = [&](size_t alignment) {
      bytes.resize((bytes.size() + alignment - 1) / alignment * alignment);
    };
    for (size_t i = 0; i < fields.size(); ++i) {
      align(parameter.fields[i].alignment);
      bytes += pack(fields[i], parameter.fields[i]);
    }
    align(parameter.alignment);
    if (bytes.size() != parameter.size) {
      refuse(at, text("{} has {} bytes, not the {} of its fields in their natural places", parameter.type,
                      parameter.size, bytes.size()));
    }
    return bytes;
  }

  const ArgumentContext& context_;
  std::string signature_;
};

}  // namespace

std::optional<Type> element_type_of(const std::string& cxx_type) {
  const std::string type = unqualified(cxx_type);
  if (const auto scalar = scalar_type_of(type)) return scalar;
  if (type == "__half2" || type == "__nv_bfloat162") return scalar_type_of(type.substr(0, type.size() - 1));

  // CUDA's vectors: float4, uint2, ulonglong4_16a.
  const size_t digit = type.find_first_of("1234");
  if (digit == std::string::npos ||
      (digit + 1 < type.size() && !type.ends_with("_16a") && !type.ends_with("_32a")))
    return std::nullopt;
  const bool is_unsigned = type.starts_with('u');
  const std::string stem = type.substr(is_unsigned ? 1 : 0, digit - (is_unsigned ? 1 : 0));
  return scalar_type_of((is_unsigned ? "unsigned " : "") + (stem == "longlong" ? "long long" : stem));
}

std::vector<std::variant<std::string, TensorMap>> pack_arguments(const LaunchStep& launch, const Location& at,
                                                                 const Symbol& kernel,
                                                                 const ArgumentContext& context) {
  const Packer packer(launch, kernel, context);
  if (launch.arguments.size() != kernel.parameters.size()) {
    packer.refuse(at, text("this launch has {} for {}", plural(std::ssize(launch.arguments), "argument"),
                           plural(std::ssize(kernel.parameters), "parameter")));
  }
  std::vector<std::variant<std::string, TensorMap>> packed;
  for (size_t i = 0; i < launch.arguments.size(); ++i) {
    const Argument& argument = launch.arguments[i];
    if (const auto* map = std::get_if<TensorMapArgument>(&argument.value)) {
      packed.emplace_back(packer.pack_map(*map, argument.at, kernel.parameters[i]));
    } else {
      packed.emplace_back(packer.pack(argument, kernel.parameters[i]));
    }
  }
  return packed;
}

}  // namespace runner
