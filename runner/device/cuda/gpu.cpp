#include "device/cuda/gpu.h"

#include "base/error.h"
#include "base/outcome.h"
#include "base/text.h"
#include "device/cpu/host_memory.h"

namespace runner::cuda {

Gpu::Gpu(DeviceFacts facts) : facts_(std::move(facts)) {
  require(driver().cuInit(0), "starting the NVIDIA driver");
  CUdevice device = 0;
  require(driver().cuDeviceGet(&device, facts_.index), "finding the GPU");
  // The primary context is the one that the CUDA runtime uses in a call. It lasts as long as the worker.
  require(driver().cuDevicePrimaryCtxRetain(&context_, device), "making a CUDA context");
  require(driver().cuCtxSetCurrent(context_), "using the CUDA context");
  stream_ = make_stream();
}

void Gpu::load_support(const Artifact& support) {
  try {
    support_ = load_module(support.image);
    for (const char* name : kSupportKernels) kernels_[name] = function_in(support_, name);
  } catch (const CaseError& error) {
    throw MachineError(text("{}; is the driver older than the CUDA Toolkit?", error.what()));
  }
}

Allocation Gpu::allocate(size_t bytes, Memory memory) const {
  bytes = std::max<size_t>(bytes, 1);
  if (memory == Memory::kPinned) {
    void* pinned = nullptr;
    const int64_t available = available_host_memory();
    if (std::cmp_greater(bytes, available) ||
        driver().cuMemHostAlloc(&pinned, bytes, CU_MEMHOSTALLOC_DEVICEMAP) != CUDA_SUCCESS) {
      throw OutOfMemory(
          text("a buffer needs {} bytes of pinned memory; the limit is below the {} that are available",
               bytes, available));
    }
    return {pinned, [](void* owned) { driver().cuMemFreeHost(owned); }};
  }

  const auto free_bytes = [] {
    size_t free = 0;
    size_t total = 0;
    check(driver().cuMemGetInfo(&free, &total), "reading the free memory");
    return free;
  };
  CUdeviceptr address = 0;
  // Managed memory can be had beyond the GPU's own, and then a kernel crawls or hangs.
  const CUresult result = memory == Memory::kDevice ? driver().cuMemAlloc(&address, bytes)
                          : bytes > free_bytes()
                              ? CUDA_ERROR_OUT_OF_MEMORY
                              : driver().cuMemAllocManaged(&address, bytes, CU_MEM_ATTACH_GLOBAL);
  if (result == CUDA_ERROR_OUT_OF_MEMORY) {
    throw OutOfMemory(text("a buffer needs {} bytes of GPU memory; the limit is the {} that are free", bytes,
                           free_bytes()));
  }
  check(result, "allocating a buffer");
  return {pointer_to(address), [](void* owned) { driver().cuMemFree(address_of(owned)); }};
}

void Gpu::copy(void* to, const void* from, size_t bytes) const {
  if (bytes > 0) check(driver().cuMemcpyAsync(address_of(to), address_of(from), bytes, stream()), "copying");
}

void Gpu::wait() const { check(driver().cuCtxSynchronize(), "running the steps"); }

void Gpu::launch_support(const std::string& kernel, int64_t elements, void** arguments) const {
  constexpr int64_t kBlock = 256;
  const int64_t blocks =
      std::clamp<int64_t>((elements + 4 * kBlock - 1) / (4 * kBlock), 1, 8 * facts_.sm_count);
  const CUlaunchConfig config{.gridDimX = static_cast<unsigned>(blocks),
                              .gridDimY = 1,
                              .gridDimZ = 1,
                              .blockDimX = elements == 0 ? 1 : static_cast<unsigned>(kBlock),
                              .blockDimY = 1,
                              .blockDimZ = 1,
                              .hStream = stream()};
  check(driver().cuLaunchKernelEx(&config, kernels_.at(kernel), arguments, nullptr), "running the steps");
}

}  // namespace runner::cuda
