#include "../common/arguments.h"

extern "C" int reverse_pieces(void* const* args, void* /*stream*/) {
  const std::int64_t bytes = integer_argument(args, 0);
  const std::int64_t copies = integer_argument(args, 1);
  const auto* source = buffer_argument<const std::uint8_t>(args, 2);
  auto* target = buffer_argument<std::uint8_t>(args, 3);
  for (std::int64_t piece = copies - 1; piece >= 0; --piece) {
    for (std::int64_t i = 0; i < bytes; ++i) *target++ = source[piece * bytes + i];
  }
  return 0;
}
