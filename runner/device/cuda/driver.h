// The CUDA driver, loaded when first needed, and an owner for each of its handles.
#pragma once

#include <cuda.h>

#include <bit>
#include <memory>

#include "base/library.h"

namespace runner::cuda {

struct Driver {
  Library library{"libcuda.so.1"};
  RUNNER_IMPORT(cuInit);
  RUNNER_IMPORT(cuDriverGetVersion);
  RUNNER_IMPORT(cuGetErrorName);
  RUNNER_IMPORT(cuGetErrorString);
  RUNNER_IMPORT(cuDeviceGetCount);
  RUNNER_IMPORT(cuDeviceGet);
  RUNNER_IMPORT(cuDeviceGetName);
  RUNNER_IMPORT(cuDeviceGetUuid);
  RUNNER_IMPORT(cuDeviceGetAttribute);
  RUNNER_IMPORT(cuDeviceTotalMem);
  RUNNER_IMPORT(cuDevicePrimaryCtxRetain);
  RUNNER_IMPORT(cuCtxSetCurrent);
  RUNNER_IMPORT(cuCtxSynchronize);
  RUNNER_IMPORT(cuStreamCreate);
  RUNNER_IMPORT(cuStreamDestroy);
  RUNNER_IMPORT(cuStreamWaitEvent);
  RUNNER_IMPORT(cuEventCreate);
  RUNNER_IMPORT(cuEventDestroy);
  RUNNER_IMPORT(cuEventRecord);
  RUNNER_IMPORT(cuEventElapsedTime);
  RUNNER_IMPORT(cuMemGetInfo);
  RUNNER_IMPORT(cuMemAlloc);
  RUNNER_IMPORT(cuMemAllocManaged);
  RUNNER_IMPORT(cuMemFree);
  RUNNER_IMPORT(cuMemHostAlloc);
  RUNNER_IMPORT(cuMemFreeHost);
  RUNNER_IMPORT(cuMemcpyAsync);
  RUNNER_IMPORT(cuMemsetD8Async);
  RUNNER_IMPORT(cuMemsetD32Async);
  RUNNER_IMPORT(cuModuleLoadData);
  RUNNER_IMPORT(cuModuleUnload);
  RUNNER_IMPORT(cuModuleGetFunction);
  RUNNER_IMPORT(cuModuleGetGlobal);
  RUNNER_IMPORT(cuFuncGetAttribute);
  RUNNER_IMPORT(cuFuncSetAttribute);
  RUNNER_IMPORT(cuOccupancyMaxActiveBlocksPerMultiprocessor);
  RUNNER_IMPORT(cuOccupancyMaxActiveClusters);
  RUNNER_IMPORT(cuLaunchKernelEx);
  RUNNER_IMPORT(cuTensorMapEncodeTiled);

  // From CUDA 12.5 on, and null before: they order all of a context's streams at once.
  using ContextEvent = CUresult(CUcontext, CUevent);
  ContextEvent* context_record = library.find<ContextEvent>("cuCtxRecordEvent");
  ContextEvent* context_wait = library.find<ContextEvent>("cuCtxWaitEvent");
};

// Throws MachineError where there is no driver.
const Driver& driver();

std::string describe(CUresult result);

// Throws the CaseError that suits `result`.
void check(CUresult result, const char* doing);

// For a failure that no case is to blame for: throws MachineError.
void require(CUresult result, const char* doing);

inline CUdeviceptr address_of(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }
inline void* pointer_to(CUdeviceptr address) { return std::bit_cast<void*>(address); }

struct Release {
  void operator()(CUstream stream) const { driver().cuStreamDestroy(stream); }
  void operator()(CUevent event) const { driver().cuEventDestroy(event); }
  void operator()(CUmodule module) const { driver().cuModuleUnload(module); }
};
using Stream = std::unique_ptr<CUstream_st, Release>;
using Event = std::unique_ptr<CUevent_st, Release>;
using Module = std::unique_ptr<CUmod_st, Release>;

Stream make_stream();
Event make_event(bool timed);
Module load_module(const std::string& image);
CUfunction function_in(const Module& module, const std::string& name);

}  // namespace runner::cuda
