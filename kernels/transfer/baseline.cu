#include "copies.h"

namespace {

cudaStream_t return_stream;

// cudaMemcpy blocks, so it cannot run two directions at once, and it takes no stream. Those two cases need
// its asynchronous form.
cudaError_t copy(const Copy& piece, int route, cudaStream_t stream) {
  if constexpr (kDirection == Direction::device) {
    return cudaMemcpyAsync(piece.to, piece.from, piece.bytes, cudaMemcpyDeviceToDevice, stream);
  }
  const cudaMemcpyKind kind = leads_up(route) ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
  if constexpr (kDirection == Direction::both) {
    return cudaMemcpyAsync(piece.to, piece.from, piece.bytes, kind, route == 0 ? stream : return_stream);
  }
  return cudaMemcpy(piece.to, piece.from, piece.bytes, kind);
}

}  // namespace

extern "C" int open_baseline(void* const* /*args*/, void* /*stream*/) {
  return cudaStreamCreateWithFlags(&return_stream, cudaStreamNonBlocking);
}

extern "C" int close_baseline(void* const* /*args*/, void* /*stream*/) {
  return cudaStreamDestroy(return_stream);
}

extern "C" int transfer_baseline(void* const* args, void* stream) {
  const Segments copies(args, integer_argument(args, 0));
  for (std::int64_t i = 0; i < copies.per_route(); ++i) {
    for (int route = 0; route < kRoutes; ++route) {
      if (const cudaError_t error = copy(copies.at(route, i), route, static_cast<cudaStream_t>(stream))) {
        return error;
      }
    }
  }
  // An upload from pageable memory returns once the driver has taken the data, before it has arrived.
  return kDirection == Direction::device ? cudaSuccess : cudaDeviceSynchronize();
}
