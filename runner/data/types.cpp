#include "data/types.h"

#include <array>
#include <utility>

#include "base/text.h"

namespace runner {
namespace {

struct Names {
  std::string_view own, cxx;
};

// In the order of Type.
constexpr std::array<Names, 12> kNames = {{{"int8", "signed char"},
                                           {"int16", "short"},
                                           {"int32", "int"},
                                           {"int64", "long long"},
                                           {"uint8", "unsigned char"},
                                           {"uint16", "unsigned short"},
                                           {"uint32", "unsigned int"},
                                           {"uint64", "unsigned long long"},
                                           {"float16", "__half"},
                                           {"bfloat16", "__nv_bfloat16"},
                                           {"float32", "float"},
                                           {"float64", "double"}}};

}  // namespace

std::vector<std::string> type_names() {
  std::vector<std::string> names;
  names.reserve(kNames.size());
  for (const Names& entry : kNames) names.emplace_back(entry.own);
  return names;
}

std::optional<Type> type_named(std::string_view name) {
  for (size_t i = 0; i < kNames.size(); ++i) {
    if (kNames[i].own == name) return static_cast<Type>(i);
  }
  return std::nullopt;
}

std::string_view name_of(Type type) { return kNames[std::to_underlying(type)].own; }
std::string_view cxx_name_of(Type type) { return kNames[std::to_underlying(type)].cxx; }

std::optional<Bits> encode(Type type, int64_t value) {
  if (is_real(type)) return encode(type, static_cast<double>(value));
  const Bits bits = static_cast<Bits>(value) & (~0ULL >> (64 - 8 * size_of(type)));
  const bool fits = is_signed_integer(type) ? sign_extended(type, bits) == value
                                            : value >= 0 && bits == static_cast<Bits>(value);
  return fits ? std::optional(bits) : std::nullopt;
}

std::optional<Bits> encode(Type type, double value) {
  if (is_real(type)) {
    const Bits bits = from_real(type, value);
    return std::isfinite(value) == std::isfinite(to_real(type, bits)) ? std::optional(bits) : std::nullopt;
  }
  if (value != std::floor(value)) return std::nullopt;
  if (value >= -0x1p63 && value < 0x1p63) return encode(type, static_cast<int64_t>(value));
  if (type == Type::kUint64 && value > 0 && value < 0x1p64) return static_cast<Bits>(value);
  return std::nullopt;
}

std::string element_text(Type type, Bits bits) {
  if (type == Type::kFloat64) return text("{}", to_real(type, bits));
  if (is_real(type)) return text("{}", static_cast<float>(to_real(type, bits)));
  return is_signed_integer(type) ? text("{}", sign_extended(type, bits)) : text("{}", bits);
}

}  // namespace runner
