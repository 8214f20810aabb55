#include <cstring>

#include "../common/parallel.h"
#include "copies.h"

extern "C" int transfer_cpu(void* const* args, void* /*stream*/) {
  const Segments segments(args, kParallelBytes);
  const std::int64_t count = kRoutes * segments.per_route();
#pragma omp parallel for schedule(static) if (count * segments.longest() > kParallelBytes)
  for (std::int64_t i = 0; i < count; ++i) {
    const Copy copy = segments.at(static_cast<int>(i % kRoutes), i / kRoutes);
    std::memcpy(copy.to, copy.from, copy.bytes);
  }
  return 0;
}
