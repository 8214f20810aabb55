// A libcuda.so.1 whose GPUs are made up, so that launches timed by events can be tested with several
// GPUs, other models and failures at will. Work is done at once on the host, and a clock of its own tells how
// long it "took". It runs no real kernel: each of the user's is y = 2 * x, with the arguments (int n, x, y).
//
//   STAND_IN_GPUS=90,90,80  a GPU of each compute capability, which also names its model
//   STAND_IN_BREAK=1        that GPU's memory fails in its 20th launch of the user's
//   STAND_IN_FAIL=N         call number N of each process that makes a context fails
//   STAND_IN_DRIFT=N        each launch of the user's takes a nanosecond longer than the Nth before it
#include <cuda.h>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "data/element.h"

struct CUevent_st {
  double at_ns = 0;
};
struct CUfunc_st : std::string {};

namespace {

using runner::Findings;

constexpr size_t kMemoryBytes = size_t{1} << 30;
constexpr double kOwnWorkNs = 7000;  // a sample that took in any of the runner's own work would show it

long setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::stol(value) : -1;
}

std::vector<int> capabilities() {
  std::istringstream list(std::getenv("STAND_IN_GPUS"));
  std::vector<int> found;
  for (std::string item; std::getline(list, item, ',');) found.push_back(std::stoi(item));
  return found;
}

struct Context {
  CUdevice device = -1;
  double now_ns = 0;
  long calls = 0, launches = 0;
  CUresult lasting_error = CUDA_SUCCESS;
  std::set<CUfunc_st> functions;
};

Context& context() {
  static Context instance;
  return instance;
}

// Every call that needs a context goes through here.
template <class Work>
CUresult call(const Work& work, double takes_ns = 0) {
  Context& state = context();
  if (++state.calls == setting("STAND_IN_FAIL")) return CUDA_ERROR_UNKNOWN;
  if (state.lasting_error != CUDA_SUCCESS) return state.lasting_error;
  work();
  state.now_ns += takes_ns;
  return state.lasting_error;
}

CUresult call() {
  return call([] {});
}

template <class T, class Value>
CUresult give(T* to, Value value) {
  *to = value;
  return CUDA_SUCCESS;
}

template <class T = void>
T* at(CUdeviceptr address) {
  return std::bit_cast<T*>(address);
}

template <class T>
T argument(void** arguments, int index) {
  return *static_cast<T*>(arguments[index]);
}

// 50 us on an sm_90 and 100 us on any other, and a nanosecond more for each thread of a block.
void run_users_kernel(const CUlaunchConfig& config, void** arguments) {
  Context& state = context();
  const int threads = static_cast<int>(config.gridDimX * config.blockDimX);
  for (int i = 0; i < std::min(argument<int>(arguments, 0), threads); ++i)
    argument<float*>(arguments, 2)[i] = 2 * argument<float*>(arguments, 1)[i];
  const long drift_ns = setting("STAND_IN_DRIFT") > 0 ? state.launches / setting("STAND_IN_DRIFT") : 0;
  state.now_ns +=
      (capabilities()[state.device] == 90 ? 5e4 : 1e5) + config.blockDimX + static_cast<double>(drift_ns);
  if (++state.launches == 20 && state.device == setting("STAND_IN_BREAK"))
    state.lasting_error = CUDA_ERROR_ECC_UNCORRECTABLE;
}

void run_support_kernel(const std::string& name, void** arguments) {
  context().now_ns += kOwnWorkNs;
  if (name == "runner_generate") {
    const auto view = argument<runner::View>(arguments, 0);
    const auto generator = argument<runner::Generator>(arguments, 1);
    for (long long i = 0; i < view.count; ++i) put(view, i, generate(generator, view.type, i));
  } else if (name == "runner_inspect") {
    const auto job = argument<runner::Inspection>(arguments, 0);
    for (long long i = 0; i < job.got.count; ++i) inspect_element(job, i, *argument<Findings*>(arguments, 1));
    for (int i = 0; i < job.guard_bytes; ++i) inspect_guard(job, i, *argument<Findings*>(arguments, 1));
  }
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): cuda.h has names of its own
CUresult cuInit(unsigned) { return capabilities().empty() ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS; }
CUresult cuDriverGetVersion(int* version) { return give(version, CUDA_VERSION); }
CUresult cuGetErrorName(CUresult, const char** name) { return give(name, "STAND_IN_ERROR"); }
CUresult cuGetErrorString(CUresult, const char** meaning) { return give(meaning, "a made-up failure"); }
CUresult cuDeviceGetCount(int* count) { return give(count, static_cast<int>(capabilities().size())); }
CUresult cuDeviceGet(CUdevice* device, int index) { return give(device, index); }
CUresult cuDeviceTotalMem(size_t* bytes, CUdevice) { return give(bytes, kMemoryBytes); }
CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
  return give(uuid, CUuuid{{static_cast<char>(device)}});
}

CUresult cuDeviceGetName(char* name, int room, CUdevice device) {
  std::snprintf(name, room, "Model %d", capabilities()[device]);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  const int capability = capabilities()[device];
  if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) return give(value, capability / 10);
  if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR) return give(value, capability % 10);
  return give(value, attribute == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT ? capability : 65536);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext*, CUdevice device) {
  return call([&] { context().device = device; });
}
CUresult cuCtxSetCurrent(CUcontext) { return call(); }
CUresult cuCtxSynchronize() { return call(); }
CUresult cuStreamCreate(CUstream*, unsigned) { return call(); }
CUresult cuStreamDestroy(CUstream) { return call(); }
CUresult cuStreamWaitEvent(CUstream, CUevent, unsigned) { return call(); }

CUresult cuEventCreate(CUevent* event, unsigned) {
  return call([&] { *event = new CUevent_st; });
}
CUresult cuEventDestroy(CUevent event) {
  return call([&] { delete event; });
}
CUresult cuEventRecord(CUevent event, CUstream) {
  return call([&] { event->at_ns = context().now_ns; });
}
CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  return call([&] { *milliseconds = static_cast<float>((end->at_ns - start->at_ns) / 1e6); });
}

CUresult cuMemGetInfo(size_t* free, size_t* total) {
  return call([&] { *free = *total = kMemoryBytes; });
}
CUresult cuMemHostAlloc(void** memory, size_t bytes, unsigned) {
  return call([&] { *memory = std::malloc(bytes); });
}
CUresult cuMemFreeHost(void* memory) {
  return call([&] { std::free(memory); });
}
CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
  return call([&] { *address = std::bit_cast<CUdeviceptr>(std::malloc(bytes)); });
}
CUresult cuMemAllocManaged(CUdeviceptr* address, size_t bytes, unsigned) {
  return cuMemAlloc(address, bytes);
}
CUresult cuMemFree(CUdeviceptr address) { return cuMemFreeHost(at(address)); }
CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream) {
  return call([&] { std::memmove(at(to), at(from), bytes); }, kOwnWorkNs);
}
CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream) {
  return call([&] { std::memset(at(to), value, count); }, kOwnWorkNs);
}
CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream) {
  return call([&] { std::fill_n(at<unsigned>(to), count, value); }, kOwnWorkNs);
}

CUresult cuModuleLoadData(CUmodule*, const void*) { return call(); }
CUresult cuModuleUnload(CUmodule) { return call(); }
CUresult cuModuleGetFunction(CUfunction* function, CUmodule, const char* name) {
  return call([&] { *function = const_cast<CUfunction>(&*context().functions.insert({name}).first); });
}
CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction) {
  return call([&] { *value = attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : 32; });
}
CUresult cuFuncSetAttribute(CUfunction, CUfunction_attribute, int) { return call(); }
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction, int, size_t) {
  return call([&] { *blocks = 2; });
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function, void** arguments, void**) {
  return call([&] {
    function->starts_with("runner_") ? run_support_kernel(*function, arguments)
                                     : run_users_kernel(*config, arguments);
  });
}

CUresult cuModuleGetGlobal(CUdeviceptr*, size_t*, CUmodule, const char*) { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuOccupancyMaxActiveClusters(int*, CUfunction, const CUlaunchConfig*) {
  return CUDA_ERROR_NOT_SUPPORTED;
}
CUresult cuTensorMapEncodeTiled(CUtensorMap*, CUtensorMapDataType, cuuint32_t, void*, const cuuint64_t*,
                                const cuuint64_t*, const cuuint32_t*, const cuuint32_t*,
                                CUtensorMapInterleave, CUtensorMapSwizzle, CUtensorMapL2promotion,
                                CUtensorMapFloatOOBfill) {
  return CUDA_ERROR_NOT_SUPPORTED;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
