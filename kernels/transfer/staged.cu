// Tiling: each copy is cut into chunks of CHUNK bytes. THREADS threads move them between pageable memory
// and pinned slots while the copy engines move other chunks between slots and the device.
// Limit: the PCIe link, as for pinned memory. The driver stages on one thread, which is several times slower
// than the link.
#include "copies.h"
#include "host_copy.h"
#include "ring.h"

namespace {

Ring ring;

// Jobs alternate between the routes, which keeps both directions of the link busy.
struct Chunks {
  Segments segments;

  static bool up(std::int64_t job) { return leads_up(job % kRoutes); }
  Copy at(std::int64_t job) const { return segments.at(job % kRoutes, job / kRoutes); }
  std::int64_t pieces(std::int64_t job) const { return ceil_div(at(job).bytes, kPieceBytes); }
  void copy_piece(std::int64_t job, std::int64_t piece, std::uint8_t* to, const std::uint8_t* from) const {
    const std::int64_t offset = piece * kPieceBytes;
    copy_past_cache(to + offset, from + offset, std::min(kPieceBytes, at(job).bytes - offset));
  }

  std::int64_t jobs() const { return kRoutes * segments.per_route(); }
  std::int64_t pieces_to_pack(std::int64_t job) const { return up(job) ? pieces(job) : 0; }
  std::int64_t pieces_to_unpack(std::int64_t job) const { return up(job) ? 0 : pieces(job); }

  void pack(std::int64_t job, std::int64_t piece, std::uint8_t* slot) const {
    copy_piece(job, piece, slot, at(job).from);
  }
  void unpack(std::int64_t job, std::int64_t piece, const std::uint8_t* slot) const {
    copy_piece(job, piece, at(job).to, slot);
  }

  cudaError_t start(std::int64_t job, std::uint8_t* slot, cudaStream_t stream) const {
    const Copy chunk = at(job);
    if (up(job)) return cudaMemcpyAsync(chunk.to, slot, chunk.bytes, cudaMemcpyHostToDevice, stream);
    return cudaMemcpyAsync(slot, chunk.from, chunk.bytes, cudaMemcpyDeviceToHost, stream);
  }
};

}  // namespace

extern "C" int open_staged(void* const* args, void* /*stream*/) {
  return ring.open(integer_argument(args, 0), kRoutes * integer_argument(args, 1), integer_argument(args, 2),
                   integer_argument(args, 3));
}

extern "C" int close_staged(void* const* /*args*/, void* /*stream*/) { return ring.close(); }

extern "C" int transfer_staged(void* const* args, void* /*stream*/) {
  return ring.run(Chunks{Segments(args, ring.slot_bytes())});
}
