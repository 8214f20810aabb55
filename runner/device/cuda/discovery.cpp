#include <algorithm>
#include <fstream>

#include "base/error.h"
#include "base/process.h"
#include "base/text.h"
#include "device/cuda/cuda_device.h"
#include "device/cuda/driver.h"

namespace runner {
namespace {

using cuda::driver;
using cuda::require;

std::string driver_version() {
  int cuda_version = 0;
  driver().cuDriverGetVersion(&cuda_version);
  std::string api = text("CUDA {}.{}", cuda_version / 1000, cuda_version % 1000 / 10);
  // The library's file is named after the driver's release.
  constexpr std::string_view kName = "libcuda.so.";
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    if (const size_t at = line.find(kName); at != std::string::npos)
      return text("{}, {}", line.substr(at + kName.size()), api);
  }
  return api;
}

std::string uuid_of(CUdevice device) {
  CUuuid uuid;
  require(driver().cuDeviceGetUuid(&uuid, device), "reading the GPU's UUID");
  std::string spelt = "GPU";
  for (size_t i = 0; i < sizeof uuid.bytes; ++i) {
    spelt += text("{}{:02x}", std::ranges::contains(std::array<size_t, 5>{0, 4, 6, 8, 10}, i) ? "-" : "",
                  static_cast<unsigned char>(uuid.bytes[i]));
  }
  return spelt;
}

DeviceFacts facts_of(int index) {
  CUdevice device = 0;
  require(driver().cuDeviceGet(&device, index), "finding the GPU");
  const auto attribute = [&](CUdevice_attribute which) -> int64_t {
    int value = 0;
    require(driver().cuDeviceGetAttribute(&value, which, device), "reading the GPU's attributes");
    return value;
  };
  std::array<char, 256> name{};
  require(driver().cuDeviceGetName(name.data(), name.size(), device), "reading the GPU's name");
  size_t memory = 0;
  require(driver().cuDeviceTotalMem(&memory, device), "reading the GPU's memory size");
  return {.kind = DeviceKind::kCuda,
          .index = index,
          .name = name.data(),
          .uuid = uuid_of(device),
          .driver = driver_version(),
          .cc = 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
          .sm_count = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
          .max_threads_per_sm = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
          .registers_per_sm = attribute(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR),
          .shared_per_sm = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
          .max_shared_per_block = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
          .l2_bytes = attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
          .memory_bytes = static_cast<int64_t>(memory),
          .cpu_threads = usable_cores(),
          .clock_khz = attribute(CU_DEVICE_ATTRIBUTE_CLOCK_RATE),
          .memory_clock_khz = attribute(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE),
          .bus_bits = attribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH)};
}

bool driver_installed() {
  try {
    const Library loaded("libcuda.so.1");
    return true;
  } catch (const MachineError&) {
    return false;
  }
}

}  // namespace

std::vector<DeviceFacts> list_gpus() {
  if (!driver_installed()) return {};
  // The toolkit's stub is no driver, and may lack the functions of one.
  const CUresult started = Library("libcuda.so.1").require<decltype(cuInit)>("cuInit")(0);
  if (started == CUDA_ERROR_STUB_LIBRARY) return {};
  if (started != CUDA_SUCCESS) {
    throw MachineError(
        text("the NVIDIA driver is installed and does not start: {}\n"
             "check nvidia-smi and CUDA_VISIBLE_DEVICES, or use --device cpu",
             cuda::describe(started)));
  }
  int count = 0;
  require(driver().cuDeviceGetCount(&count), "counting the GPUs");
  std::vector<DeviceFacts> gpus;
  gpus.reserve(count);
  for (int index = 0; index < count; ++index) gpus.push_back(facts_of(index));
  return gpus;
}

}  // namespace runner
