#pragma once

#include <memory>
#include <string>
#include <vector>

#include "device/facts.h"
#include "run/job.h"
#include "worker/channel.h"

namespace runner {

// The GPUs that --device asks for: "auto", "all", "cpu", "cuda:1" or "cuda:0,cuda:2". None means the CPU.
// `arch`, unless empty, holds them to an older architecture. `worker` is left running, with the driver
// started.
std::vector<DeviceFacts> choose_gpus(const std::string& devices, const std::string& arch,
                                     std::unique_ptr<Child>& worker);

// What stands in for them where a run is only planned.
std::vector<DeviceFacts> nominal_gpus(const Recipe& recipe);

// The driver sets up eight work queues with a context, and that is over a third of a short run. Their number
// may matter to calls, copies and the gaps between steps, but not to a sample of one launch. So while this
// lives, the workers of an experiment that times nothing else get a single queue.
class QueueLimit {
 public:
  explicit QueueLimit(const Experiment& experiment);
  QueueLimit(const QueueLimit&) = delete;
  QueueLimit& operator=(const QueueLimit&) = delete;
  ~QueueLimit();

 private:
  bool is_set_;
};

}  // namespace runner
