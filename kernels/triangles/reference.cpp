#include "../common/arguments.h"
#include "pattern.h"

extern "C" int triangles_reference(void* const* args, void* /*stream*/) {
  const std::int64_t n = integer_argument(args, 0);
  auto* coordinate = buffer_argument<float>(args, 4);
  for (std::int64_t triangle = 0; triangle < n; ++triangle) {
    for (int vertex = 0; vertex < 3; ++vertex) {
      for (int axis = 0; axis < 3; ++axis, ++coordinate) {
        *coordinate = static_cast<float>(kMove ? *coordinate + real_argument(args, 1 + axis) : vertex);
      }
    }
  }
  return 0;
}
