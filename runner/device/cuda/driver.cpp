#include "device/cuda/driver.h"

#include "base/error.h"
#include "base/outcome.h"
#include "base/text.h"

namespace runner::cuda {

const Driver& driver() {
  static const Driver loaded;
  return loaded;
}

std::string describe(CUresult result) {
  const char* name = nullptr;
  const char* meaning = nullptr;
  driver().cuGetErrorName(result, &name);
  driver().cuGetErrorString(result, &meaning);
  return name != nullptr && meaning != nullptr ? text("{} ({})", meaning, name)
                                               : text("CUDA error {}", static_cast<int>(result));
}

void check(CUresult result, const char* doing) {
  if (result == CUDA_SUCCESS) return;
  const std::string message = text("{}: {}", doing, describe(result));
  switch (result) {
    case CUDA_ERROR_OUT_OF_MEMORY:
      throw OutOfMemory(message);
    case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES:
    case CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE:
    case CUDA_ERROR_INVALID_CLUSTER_SIZE:
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
    case CUDA_ERROR_NOT_SUPPORTED:
      throw CaseError(Status::kSkipped, message);
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    case CUDA_ERROR_DEVICE_UNAVAILABLE:
    case CUDA_ERROR_NO_DEVICE:
      throw MachineError(message);
    default:
      throw CaseError(Status::kFault, message);
  }
}

void require(CUresult result, const char* doing) {
  if (result != CUDA_SUCCESS) throw MachineError(text("{}: {}", doing, describe(result)));
}

Stream make_stream() {
  CUstream stream = nullptr;
  // A blocking stream, so that a call's work on the default stream keeps its place among the steps.
  require(driver().cuStreamCreate(&stream, CU_STREAM_DEFAULT), "making a stream");
  return Stream(stream);
}

Event make_event(bool timed) {
  CUevent event = nullptr;
  check(driver().cuEventCreate(&event, timed ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING),
        "making an event");
  return Event(event);
}

Module load_module(const std::string& image) {
  CUmodule module = nullptr;
  check(driver().cuModuleLoadData(&module, image.c_str()), "loading the kernels");
  return Module(module);
}

CUfunction function_in(const Module& module, const std::string& name) {
  CUfunction function = nullptr;
  check(driver().cuModuleGetFunction(&function, module.get(), name.c_str()), "finding the kernel");
  return function;
}

}  // namespace runner::cuda
