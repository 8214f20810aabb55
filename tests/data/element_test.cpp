#include "data/types.h"
#include "support/support.h"

namespace runner::test {

TEST_CASE("every 16-bit real survives a round trip, and ties round to even") {
  for (const Type type : {Type::kFloat16, Type::kBfloat16}) {
    int changed = 0;
    for (Bits bits = 0; bits < 65536; ++bits)
      changed += !std::isnan(to_real(type, bits)) && from_real(type, to_real(type, bits)) != bits ? 1 : 0;
    CHECK(changed == 0);
  }
  CHECK(from_real(Type::kFloat16, 1) == 0x3C00);
  CHECK(to_real(Type::kFloat16, from_real(Type::kFloat16, 2049)) == 2048);
  CHECK(to_real(Type::kFloat16, from_real(Type::kFloat16, 2051)) == 2052);
  CHECK_FALSE(encode(Type::kFloat16, 65520.0));
}

TEST_CASE("generators have the distributions that they name") {
  constexpr int kCount = 100'000;
  const auto moments = [](const Generator& generator, Type type) {
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < kCount; ++i) {
      const double value = to_real(type, generate(generator, type, i));
      sum += value / kCount;
      squares += value * value / kCount;
    }
    return std::pair(sum, squares - sum * sum);
  };
  const auto near = [](std::pair<double, double> found, double mean, double variance) {
    return std::abs(found.first - mean) < 0.02 * std::sqrt(variance) &&
           std::abs(found.second / variance - 1) < 0.02;
  };
  using Kind = Generator::Kind;
  CHECK(near(moments({.kind = Kind::kNormal, .seed = 1, .offset = 5, .scale = 2}, Type::kFloat64), 5, 4));
  CHECK(near(moments({.kind = Kind::kUniform, .seed = 2, .offset = -1, .scale = 6}, Type::kFloat32), 2, 3));
  CHECK(near(
      moments({.kind = Kind::kUniform, .seed = 3, .first = static_cast<Bits>(-2), .values = 5}, Type::kInt64),
      0, 2));
}

}  // namespace runner::test
