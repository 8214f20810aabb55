#include <cub/device/device_transform.cuh>
#include <cuda/functional>
#include <cuda/std/functional>
#include <cuda/std/tuple>

#include "../common/arguments.h"

extern "C" int vector_add_cub(void* const* args, void* stream) {
  const auto inputs =
      cuda::std::make_tuple(buffer_argument<const float>(args, 1), buffer_argument<const float>(args, 2));
  // CUB may read its inputs through shared memory only if the operation never looks at their addresses.
  const auto add = cuda::proclaim_copyable_arguments(cuda::std::plus<float>{});
  return cub::DeviceTransform::Transform(inputs, buffer_argument<float>(args, 3), integer_argument(args, 0),
                                         add, static_cast<cudaStream_t>(stream));
}
