#include <cub/device/device_reduce.cuh>

#include <cstdint>
#include <utility>

// Each case has its own copy of this library.
static void* workspace;
static std::size_t workspace_bytes;

extern "C" int sum_cub(void* const* args, void* stream) {
  const auto n = *static_cast<const std::int64_t*>(args[0]);
  return cub::DeviceReduce::Sum(workspace, workspace_bytes, static_cast<const int*>(args[1]),
                                static_cast<long long*>(args[2]), n, static_cast<cudaStream_t>(stream));
}

// Without a workspace, CUB only reports how much it needs.
extern "C" int allocate_workspace(void* const* args, void* stream) {
  if (const int error = sum_cub(args, stream)) return error;
  return cudaMalloc(&workspace, workspace_bytes);
}

extern "C" int free_workspace(void* const*, void*) { return cudaFree(std::exchange(workspace, nullptr)); }
