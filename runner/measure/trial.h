// One case loaded on a device, with its buffers, its code and its steps ready to run.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "measure/buffers.h"
#include "measure/unroll.h"

namespace runner {

class Trial {
 public:
  // Runs `setup`.
  Trial(Device& device, BufferPool& pool, const Program& program);
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;

  // One untimed sample. Gives how long it took by the host's clock.
  int64_t run_once();

  // Runs `after`, so that the outputs can be checked, and moves on to the next poison.
  void finish_samples();
  void teardown();

  Workload& workload() { return workload_; }
  const std::optional<LaunchFacts>& launch() const { return launch_; }

  // A buffer under the name that it has once all swaps are done.
  struct Named {
    std::string name;
    Role role = Role::kIn;
    Shape shape;
    std::shared_ptr<Buffer> buffer;
  };
  const std::vector<Named>& buffers() const { return buffers_; }
  Bits last_poison(const Named& named) const { return named.buffer->poison(turn_ + 1); }

 private:
  void call_generator(const Program& program, const BufferPlan& plan, const View& view);
  void run_untimed(const Actions& actions);

  Device& device_;
  std::unique_ptr<Code> code_;
  std::vector<Named> buffers_;
  std::vector<Buffer*> to_reset_;
  Actions before_, after_, teardown_;
  Workload workload_;
  std::optional<LaunchFacts> launch_;
  int turn_ = 0;
};

}  // namespace runner
