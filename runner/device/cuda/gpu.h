// One GPU's context, stream and support kernels: what the CUDA device, its code and its timers share.
#pragma once

#include <array>

#include "device/cuda/driver.h"
#include "device/device.h"

namespace runner::cuda {

class Gpu {
 public:
  // Makes the context, which takes a fifth of a second or more.
  explicit Gpu(DeviceFacts facts);
  void load_support(const Artifact& support);

  const DeviceFacts& facts() const { return facts_; }
  CUcontext context() const { return context_; }
  CUstream stream() const { return stream_.get(); }

  Allocation allocate(size_t bytes, Memory memory) const;  // anything but pageable
  void copy(void* to, const void* from, size_t bytes) const;
  void wait() const;

  // Queues one of support.cu's kernels, with threads enough to stride over `elements`.
  template <class... Arguments>
  void launch(const std::string& kernel, int64_t elements, Arguments... arguments) const {
    std::array<void*, sizeof...(arguments)> pointers = {static_cast<void*>(&arguments)...};
    launch_support(kernel, elements, pointers.data());
  }

 private:
  void launch_support(const std::string& kernel, int64_t elements, void** arguments) const;

  DeviceFacts facts_;
  CUcontext context_ = nullptr;
  Stream stream_;
  Module support_;
  std::map<std::string, CUfunction> kernels_;
};

inline constexpr std::array<const char*, 5> kSupportKernels = {"runner_generate", "runner_inspect",
                                                               "runner_flush", "runner_gate", "runner_end"};

}  // namespace runner::cuda
