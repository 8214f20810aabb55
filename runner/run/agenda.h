// Which cases run where.
#pragma once

#include <optional>
#include <vector>

#include "run/case_source.h"
#include "run/job.h"

namespace runner {

struct SizeAgenda {
  int64_t index = 0;
  Scope sizes;
  CaseSource source;
  std::optional<Timer> timer;       // once it is chosen
  std::vector<CaseRecord> records;  // of the finished cases
};

// Devices of one model. They share out their cases, and are ranked together and with no others.
struct Group {
  std::vector<DeviceFacts> devices;
  Setting setting;
  std::string baseline;  // the variant
  std::vector<SizeAgenda> sizes;
};

// One group for each model among `gpus`, each with all the CUDA cases. Then one for the CPU, where there is
// no GPU, the kernel has nothing for one, or the experiment names a `cpu` variant. `also_cpu` always adds it.
std::vector<Group> make_agenda(const Job& job, const std::vector<DeviceFacts>& gpus, DataFiles& files,
                               bool also_cpu = false);

std::vector<std::string> models_of(const std::vector<Group>& groups);  // sorted
int64_t expected_cases(const std::vector<Group>& groups);

}  // namespace runner
