// What is known of a device and of the ways to use it, as plain values.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace runner {

enum class DeviceKind { kCuda, kCpu };
enum class Memory { kDevice, kPinned, kPageable, kManaged };
enum class Cache { kCold, kWarm };
// From the most exact to the one that can time anything.
enum class Timer { kCupti, kEvents, kHost };

// In the order of each enumeration.
inline std::vector<std::string> device_kind_names() { return {"cuda", "cpu"}; }
inline std::vector<std::string> memory_names() { return {"device", "pinned", "pageable", "managed"}; }
inline std::vector<std::string> cache_names() { return {"cold", "warm"}; }
inline std::vector<std::string> timer_names() { return {"cupti", "events", "host"}; }

using Dim3 = std::array<int64_t, 3>;

inline int64_t volume(const Dim3& shape) { return shape[0] * shape[1] * shape[2]; }
std::string shape_text(const Dim3& shape);  // "64x4"

struct DeviceFacts {
  DeviceKind kind = DeviceKind::kCpu;
  int index = 0;
  std::string name, uuid, driver;
  int64_t cc = 0;         // of the code to run: 90 for sm_90
  bool emulated = false;  // `cc` is an older architecture than the GPU's, whose driver compiles the PTX
  int64_t sm_count = 0, max_threads_per_sm = 0, registers_per_sm = 0, shared_per_sm = 0,
          max_shared_per_block = 0;
  int64_t l2_bytes = 0, memory_bytes = 0, cpu_threads = 0;
  int64_t clock_khz = 0, memory_clock_khz = 0, bus_bits = 0;
};

inline constexpr int64_t kWarpSize = 32;
inline constexpr int64_t kMostThreadsPerBlock = 1024;
inline constexpr Dim3 kLargestBlock = {1024, 1024, 64};
inline constexpr Dim3 kLargestGrid = {2147483647, 65535, 65535};

std::string label_of(const DeviceFacts& facts);  // "cpu" or "cuda:0"

// Stands in for a GPU where there is none: a large one of that architecture.
DeviceFacts nominal_gpu(const std::string& arch = "sm_90");

// `gpu` held to the code and the limits of an older architecture.
DeviceFacts emulating(DeviceFacts gpu, const std::string& arch);

}  // namespace runner
