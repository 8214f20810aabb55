#include "device/facts.h"

#include "base/error.h"
#include "base/process.h"
#include "base/text.h"

namespace runner {
namespace {

struct Architecture {
  std::string_view name;
  int64_t cc, threads_per_sm, shared_kib_per_sm, shared_kib_per_block;
};

constexpr std::array<Architecture, 7> kArchitectures = {{{"sm_75", 75, 1024, 64, 64},
                                                         {"sm_80", 80, 2048, 164, 163},
                                                         {"sm_86", 86, 1536, 100, 99},
                                                         {"sm_89", 89, 1536, 100, 99},
                                                         {"sm_90", 90, 2048, 228, 227},
                                                         {"sm_100", 100, 2048, 228, 227},
                                                         {"sm_120", 120, 1536, 100, 99}}};

}  // namespace

std::string shape_text(const Dim3& shape) {
  if (shape[2] != 1) return text("{}x{}x{}", shape[0], shape[1], shape[2]);
  return shape[1] != 1 ? text("{}x{}", shape[0], shape[1]) : text("{}", shape[0]);
}

std::string label_of(const DeviceFacts& facts) {
  return facts.kind == DeviceKind::kCpu ? "cpu" : text("cuda:{}", facts.index);
}

DeviceFacts nominal_gpu(const std::string& arch) {
  const Architecture* found = named(kArchitectures, arch);
  if (found == nullptr) {
    throw InputError(text("unknown architecture '{}'", arch),
                     "choose from: " + join(names_of(kArchitectures), ", "));
  }
  return {.kind = DeviceKind::kCuda,
          .name = "nominal " + arch,
          .cc = found->cc,
          .sm_count = 132,
          .max_threads_per_sm = found->threads_per_sm,
          .registers_per_sm = 65536,
          .shared_per_sm = found->shared_kib_per_sm << 10,
          .max_shared_per_block = found->shared_kib_per_block << 10,
          .l2_bytes = 50 << 20,
          .memory_bytes = int64_t{80} << 30,
          .cpu_threads = usable_cores()};
}

DeviceFacts emulating(DeviceFacts gpu, const std::string& arch) {
  const DeviceFacts older = nominal_gpu(arch);
  if (older.cc > gpu.cc)
    throw MachineError(text("{} is sm_{} and cannot run {} code", gpu.name, gpu.cc, arch));
  gpu.emulated = older.cc < gpu.cc;
  gpu.cc = older.cc;
  for (const auto limit :
       {&DeviceFacts::max_threads_per_sm, &DeviceFacts::shared_per_sm, &DeviceFacts::max_shared_per_block}) {
    gpu.*limit = std::min(gpu.*limit, older.*limit);
  }
  return gpu;
}

}  // namespace runner
