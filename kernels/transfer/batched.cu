// Tiling: a batch is as many copies as fit in a pinned slot of CHUNK bytes, with a table of their addresses.
// One launch serves a batch, a block to a copy, reading or writing the slot across the link. THREADS threads
// pack and unpack the slots. Pinned buffers need no packing, so their batches are tables alone.
// Limit: the PCIe link, in place of the several microseconds that the driver spends on each cudaMemcpy.
#include <cstring>

#include "copies.h"
#include "ring.h"

namespace {

constexpr std::int64_t kSegmentBytes = 16 << 10;  // Longer copies are shared among blocks.
constexpr std::int64_t kRowBytes = sizeof(Copy);  // of a batch's table
constexpr int kBlockThreads = 256;
constexpr int kVectorBytes = sizeof(uint4);
constexpr int kLineBytes = 128;

Ring ring;
bool pageable;

// The 16 bytes that start `shift` bytes into `vectors`.
__device__ uint4 load_shifted(const uint4* vectors, unsigned shift) {
  const uint4 low = vectors[0];
  if (shift == 0) return low;
  const uint4 high = vectors[1];
  unsigned words[8] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
  // Constant indices keep the words in registers.
  for (int i = 0; i < 6; ++i) words[i] = shift & 8 ? words[i + 2] : words[i];
  for (int i = 0; i < 5; ++i) words[i] = shift & 4 ? words[i + 1] : words[i];
  for (int i = 0; i < 4; ++i) words[i] = __funnelshift_r(words[i], words[i + 1], 8 * shift);
  return {words[0], words[1], words[2], words[3]};
}

__global__ void copy_batch(const Copy* table, bool up) {
  __shared__ Copy copy;  // One read across the link for the block, not one a warp.
  if (threadIdx.x == 0) copy = table[blockIdx.x];
  __syncthreads();

  // Whole vectors of the target are written at once. If the source is aligned otherwise, a margin at each
  // end keeps the aligned loads inside it.
  const auto to = reinterpret_cast<std::uintptr_t>(copy.to);
  const unsigned shift = (reinterpret_cast<std::uintptr_t>(copy.from) - to) % kVectorBytes;
  const int bytes = static_cast<int>(copy.bytes);
  const int margin = shift == 0 ? 0 : kVectorBytes;
  const int head = min(bytes, static_cast<int>(-to % kVectorBytes) + margin);
  const int vectors = max(0, bytes - head - margin) / kVectorBytes;

  const auto* in = reinterpret_cast<const uint4*>(copy.from + head - shift);
  auto* out = reinterpret_cast<uint4*>(copy.to + head);
  // Each warp starts on a line of the host's memory, since parts of lines cross the link much more slowly.
  const int lead =
      static_cast<int>(reinterpret_cast<std::uintptr_t>(up ? in : out) % kLineBytes) / kVectorBytes;
  for (int i = static_cast<int>(threadIdx.x) - lead; i < vectors; i += kBlockThreads) {
    if (i >= 0) out[i] = load_shifted(in + i, shift);
  }
  for (int i = threadIdx.x; i < bytes - vectors * kVectorBytes; i += kBlockThreads) {
    const int edge = i < head ? i : i + vectors * kVectorBytes;
    copy.to[edge] = copy.from[edge];
  }
}

// How segments are dealt into batches. A slot holds `size` packed segments, then their table.
struct Batches {
  explicit Batches(void* const* args)
      : segments(args, kSegmentBytes),
        pitch(pageable ? ceil_div(segments.longest(), kVectorBytes) * kVectorBytes : 0),
        size(ring.slot_bytes() / (pitch + kRowBytes)),
        per_piece(kPieceBytes / (pitch + kRowBytes) + 1) {}

  std::int64_t first(std::int64_t job) const { return job / kRoutes * size; }
  std::int64_t count(std::int64_t job) const { return std::min(size, segments.per_route() - first(job)); }
  std::int64_t piece_end(std::int64_t job, std::int64_t piece) const {
    return std::min(count(job), (piece + 1) * per_piece);
  }
  Copy at(std::int64_t job, std::int64_t i) const { return segments.at(job % kRoutes, first(job) + i); }
  Copy* table(std::uint8_t* slot) const { return reinterpret_cast<Copy*>(slot + size * pitch); }

  std::int64_t jobs() const { return kRoutes * ceil_div(segments.per_route(), size); }
  std::int64_t pieces_to_pack(std::int64_t job) const { return ceil_div(count(job), per_piece); }
  std::int64_t pieces_to_unpack(std::int64_t job) const {
    return pageable && !leads_up(job % kRoutes) ? pieces_to_pack(job) : 0;
  }

  void pack(std::int64_t job, std::int64_t piece, std::uint8_t* slot) const {
    for (std::int64_t i = piece * per_piece; i < piece_end(job, piece); ++i) {
      Copy copy = at(job, i);
      std::uint8_t* packed = slot + i * pitch;
      if (pageable && leads_up(job % kRoutes)) {
        std::memcpy(packed, copy.from, copy.bytes);
        copy.from = packed;
      } else if (pageable) {
        copy.to = packed;
      }
      table(slot)[i] = copy;
    }
  }

  cudaError_t start(std::int64_t job, std::uint8_t* slot, cudaStream_t stream) const {
    const Copy* rows = table(slot);
    bool up = leads_up(job % kRoutes);
    void* arguments[] = {&rows, &up};
    return cudaLaunchKernel(copy_batch, static_cast<unsigned>(count(job)), kBlockThreads, arguments, 0,
                            stream);
  }

  void unpack(std::int64_t job, std::int64_t piece, const std::uint8_t* slot) const {
    for (std::int64_t i = piece * per_piece; i < piece_end(job, piece); ++i) {
      const Copy copy = at(job, i);
      std::memcpy(copy.to, slot + i * pitch, copy.bytes);
    }
  }

  Segments segments;
  std::int64_t pitch;
  std::int64_t size;
  std::int64_t per_piece;
};

}  // namespace

extern "C" int open_batched(void* const* args, void* /*stream*/) {
  pageable = integer_argument(args, 4) != 0;
  return ring.open(integer_argument(args, 0), kRoutes * integer_argument(args, 1), integer_argument(args, 2),
                   std::max(integer_argument(args, 3), kSegmentBytes + kRowBytes));
}

extern "C" int close_batched(void* const* /*args*/, void* /*stream*/) { return ring.close(); }

extern "C" int transfer_batched(void* const* args, void* /*stream*/) { return ring.run(Batches(args)); }
