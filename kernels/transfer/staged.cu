// Tiling: each copy is cut into chunks of CHUNK bytes. THREADS threads move them between pageable memory
// and pinned slots while the copy engines move other chunks between slots and the device.
// Limit: the PCIe link, as for pinned memory. The driver stages on one thread, which is several times slower
// than the link.
#include <cstring>

#include "copies.h"
#include "host_copy.h"
#include "ring.h"

namespace {
Ring ring;
}  // namespace

extern "C" int open_staged(void* const* args, void* /*stream*/) {
  return ring.open(integer_argument(args, 0), kRoutes * integer_argument(args, 1), integer_argument(args, 2));
}

extern "C" int close_staged(void* const* /*args*/, void* /*stream*/) { return ring.close(); }

extern "C" int transfer_staged(void* const* args, void* /*stream*/) {
  const Segments chunks(args, ring.slot_bytes());
  // Jobs alternate between the routes, which keeps both directions of the link busy.
  const auto start = [&](std::int64_t job, std::uint8_t* slot, cudaStream_t stream) {
    const Copy chunk = chunks.at(job % kRoutes, job / kRoutes);
    if (!leads_up(job % kRoutes)) {
      return cudaMemcpyAsync(slot, chunk.from, chunk.bytes, cudaMemcpyDeviceToHost, stream);
    }
    copy_past_cache(slot, chunk.from, chunk.bytes);
    return cudaMemcpyAsync(chunk.to, slot, chunk.bytes, cudaMemcpyHostToDevice, stream);
  };
  const auto finish = [&](std::int64_t job, const std::uint8_t* slot) {
    if (leads_up(job % kRoutes)) return;
    const Copy chunk = chunks.at(job % kRoutes, job / kRoutes);
    std::memcpy(chunk.to, slot, chunk.bytes);
  };
  return ring.run(kRoutes * chunks.per_route(), start, finish);
}
