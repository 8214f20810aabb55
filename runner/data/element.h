// What is done to one element of a buffer: reading, writing, generating, hashing and judging it. Both the
// host compiler and NVRTC compile this file, so that a seed gives the same bytes, and an answer the same
// verdict, on every device. It therefore includes nothing and uses only exactly rounded arithmetic.
#pragma once

#ifdef __CUDACC__
#define RUNNER_ANYWHERE __device__ inline
#else
#include <cmath>
#include <cstring>
#define RUNNER_ANYWHERE inline
#endif

namespace runner {

using Bits = unsigned long long;  // an element's bytes, zero-extended

enum class Type {
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUint8,
  kUint16,
  kUint32,
  kUint64,
  kFloat16,
  kBfloat16,
  kFloat32,
  kFloat64
};

RUNNER_ANYWHERE bool is_real(Type type) { return type >= Type::kFloat16; }
RUNNER_ANYWHERE bool is_signed_integer(Type type) { return type <= Type::kInt64; }

RUNNER_ANYWHERE int size_of(Type type) {
  if (!is_real(type)) return 1 << (static_cast<int>(type) % 4);
  if (type == Type::kFloat64) return 8;
  return type == Type::kFloat32 ? 4 : 2;
}

// Typed memory on some device.
struct View {
  void* data = nullptr;
  Type type = Type::kUint8;
  long long count = 0;
};

RUNNER_ANYWHERE Bits load(const View& view, long long i) {
  switch (size_of(view.type)) {
    case 1:
      return static_cast<const unsigned char*>(view.data)[i];
    case 2:
      return static_cast<const unsigned short*>(view.data)[i];
    case 4:
      return static_cast<const unsigned*>(view.data)[i];
    default:
      return static_cast<const Bits*>(view.data)[i];
  }
}

RUNNER_ANYWHERE void put(const View& view, long long i, Bits bits) {
  switch (size_of(view.type)) {
    case 1:
      static_cast<unsigned char*>(view.data)[i] = static_cast<unsigned char>(bits);
      break;
    case 2:
      static_cast<unsigned short*>(view.data)[i] = static_cast<unsigned short>(bits);
      break;
    case 4:
      static_cast<unsigned*>(view.data)[i] = static_cast<unsigned>(bits);
      break;
    default:
      static_cast<Bits*>(view.data)[i] = bits;
  }
}

template <class To, class From>
RUNNER_ANYWHERE To same_bytes(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

RUNNER_ANYWHERE double power_of_two(int exponent) {
  return same_bytes<double>(static_cast<Bits>(exponent + 1023) << 52);
}

// The nearest 16-bit real with `fraction` bits after the point, ties to even.
RUNNER_ANYWHERE Bits to_half(double value, int fraction) {
  const int bias = (1 << (14 - fraction)) - 1;
  const Bits infinity = static_cast<Bits>(2 * bias + 1) << fraction;
  const Bits bits = same_bytes<Bits>(value);
  const Bits sign = bits >> 63 << 15;
  int exponent = static_cast<int>(bits >> 52 & 0x7FF) - 1023;
  if (value != value) return 0x7FFF;
  if (exponent > bias) return sign | infinity;
  if (exponent < 1 - bias) exponent = 1 - bias;
  // A significand that rounds up to the next power of two carries into the exponent.
  const auto significand = static_cast<Bits>(rint(fabs(value) * power_of_two(fraction - exponent)));
  return sign | ((static_cast<Bits>(exponent + bias - 1) << fraction) + significand);
}

RUNNER_ANYWHERE double from_float16(Bits bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const Bits fraction = bits & 1023;
  const double magnitude = exponent == 31 ? same_bytes<double>(0x7FFULL << 52 | fraction << 42)
                           : exponent == 0
                               ? static_cast<double>(fraction) * power_of_two(-24)
                               : static_cast<double>(fraction + 1024) * power_of_two(exponent - 25);
  return (bits >> 15) != 0 ? -magnitude : magnitude;
}

RUNNER_ANYWHERE long long sign_extended(Type type, Bits bits) {
  const int unused = 64 - 8 * size_of(type);
  return static_cast<long long>(bits << unused) >> unused;
}

RUNNER_ANYWHERE double to_real(Type type, Bits bits) {
  switch (type) {
    case Type::kFloat32:
      return same_bytes<float>(static_cast<unsigned>(bits));
    case Type::kFloat64:
      return same_bytes<double>(bits);
    case Type::kFloat16:
      return from_float16(bits);
    case Type::kBfloat16:
      return same_bytes<float>(static_cast<unsigned>(bits << 16));
    default:
      return is_signed_integer(type) ? static_cast<double>(sign_extended(type, bits))
                                     : static_cast<double>(bits);
  }
}

// `type` is a real one.
RUNNER_ANYWHERE Bits from_real(Type type, double value) {
  if (type == Type::kFloat32) return same_bytes<unsigned>(static_cast<float>(value));
  if (type == Type::kFloat64) return same_bytes<Bits>(value);
  return to_half(value, type == Type::kFloat16 ? 10 : 7);
}

// SplitMix64 at position `counter` of the stream `seed`.
RUNNER_ANYWHERE Bits random_bits(Bits seed, Bits counter) {
  Bits z = seed + (counter + 1) * 0x9E3779B97F4A7C15ULL;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9ULL;
  z = (z ^ z >> 27) * 0x94D049BB133111EBULL;
  return z ^ z >> 31;
}

RUNNER_ANYWHERE double unit_real(Bits bits) { return static_cast<double>(bits >> 11) * power_of_two(-53); }

// The libraries' logarithms differ in their last bit; this series does not. Good to 1e-12.
RUNNER_ANYWHERE double portable_log(double value) {
  const int exponent = static_cast<int>(same_bytes<Bits>(value * 1.4142135623730951) >> 52) - 1023;
  const double near_one = value * power_of_two(-exponent);
  const double z = (near_one - 1) / (near_one + 1);
  double sum = 0;
  for (int k = 13; k > 0; k -= 2) sum = sum * z * z + 1.0 / k;
  return 2 * z * sum + exponent * 0.6931471805599453;
}

// Marsaglia's polar method.
RUNNER_ANYWHERE double standard_normal(Bits seed) {
  for (Bits attempt = 0;; attempt += 2) {
    const double x = 2 * unit_real(random_bits(seed, attempt)) - 1;
    const double y = 2 * unit_real(random_bits(seed, attempt + 1)) - 1;
    const double square = x * x + y * y;
    if (square > 0 && square < 1) return x * sqrt(-2 * portable_log(square) / square);
  }
}

struct Generator {
  enum class Kind { kConstant, kIota, kUniform, kNormal };

  Kind kind = Kind::kConstant;
  Bits seed = 0;
  Bits first = 0;                // the constant, or the least uniform integer
  Bits values = 0;               // how many uniform integers there are; 0 stands for 2^64
  double offset = 0, scale = 0;  // of uniform and normal reals

  bool operator==(const Generator&) const = default;
};

RUNNER_ANYWHERE Bits generate(const Generator& generator, Type type, long long i) {
  if (generator.kind == Generator::Kind::kConstant) return generator.first;
  if (generator.kind == Generator::Kind::kIota)
    return is_real(type) ? from_real(type, static_cast<double>(i)) : i;
  const Bits random = random_bits(generator.seed, i);
  if (!is_real(type)) return generator.first + (generator.values == 0 ? random : random % generator.values);
  const double unit =
      generator.kind == Generator::Kind::kNormal ? standard_normal(random) : unit_real(random);
  return from_real(type, generator.offset + generator.scale * unit);
}

// One pass over a buffer. An element may differ from `expected` by abs + rel * |expected| + weight * |slack|.
struct Inspection {
  View got;       // without data: all zeros
  View expected;  // without data: nothing is compared
  View slack;
  double abs = 0, rel = 0, weight = 0;
  bool measure = false;  // also sum the squares and count what is not finite
  int guard_bytes = 0;   // on each side of `got`
  int guard_value = 0;
};

inline constexpr Bits kNowhere = ~0ULL;

// Every member is a sum or a minimum, so the parts of a buffer can be inspected in any order.
struct Findings {
  Bits digest = 0;
  Bits wrong = 0;
  Bits not_finite = 0;
  Bits written_before = 0, written_after = 0;  // damaged guard bytes
  double squares = 0;
  Bits first_wrong = kNowhere;
};

RUNNER_ANYWHERE bool matches(const Inspection& job, long long i, Bits got) {
  const Bits expected = load(job.expected, i);
  if (!is_real(job.got.type) && job.got.type == job.expected.type) return got == expected;
  const double reference = to_real(job.expected.type, expected);
  double allowed = job.abs + job.rel * fabs(reference);
  if (job.slack.data != nullptr) allowed += job.weight * fabs(to_real(job.slack.type, load(job.slack, i)));
  return fabs(to_real(job.got.type, got) - reference) <= allowed;
}

RUNNER_ANYWHERE void inspect_element(const Inspection& job, long long i, Findings& found) {
  const Bits got = job.got.data != nullptr ? load(job.got, i) : 0;
  found.digest += random_bits(got, i);
  if (job.measure) {
    const double value = to_real(job.got.type, got);
    found.squares += value * value;
    found.not_finite += value * 0 == 0 ? 0 : 1;
  }
  if (job.expected.data != nullptr && !matches(job, i, got)) {
    ++found.wrong;
    if (static_cast<Bits>(i) < found.first_wrong) found.first_wrong = i;
  }
}

RUNNER_ANYWHERE void inspect_guard(const Inspection& job, long long i, Findings& found) {
  const auto* bytes = static_cast<const unsigned char*>(job.got.data);
  found.written_before += bytes[-1 - i] == job.guard_value ? 0 : 1;
  found.written_after += bytes[job.got.count * size_of(job.got.type) + i] == job.guard_value ? 0 : 1;
}

}  // namespace runner
