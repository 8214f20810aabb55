// One device, seen from the parent: a worker that is replaced, unseen, when a case kills or poisons it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>

#include "worker/compile_pool.h"
#include "worker/protocol.h"

namespace runner {

// The GPUs that a new worker sees. `worker` is left ready to become a Bench's.
std::vector<DeviceFacts> discover_gpus(std::unique_ptr<Child>& worker);

class Bench {
 public:
  // `builtin` is the folder of the built-in sources. `worker` may be null.
  Bench(DeviceFacts device, CompilePool& compiles, const fs::path& builtin, std::unique_ptr<Child> worker);
  ~Bench();

  const DeviceFacts& device() const { return device_; }

  // Runners take turns on a GPU. False while it is another's; from the first true on, it is ours, and
  // starting.
  bool take_turn();

  void wait_for_device();

  // Makes `size` the one that cases run at, and runs its reference, within `seconds`.
  void open(request::OpenSize size, double seconds);

  bool is_loaded(int64_t id) const { return loaded_.contains(id); }
  const std::set<int64_t>& loaded() const { return loaded_; }

  // Each throws what the worker did, or CaseError where it died or took more than `seconds`.
  Admission admit(int64_t id, Program program, double seconds);
  void release(int64_t id, double seconds);
  template <class Asked>
  Asked::Answer ask(int64_t id, Asked asked, double seconds) {
    return std::get<typename Asked::Answer>(exchange(id, std::move(asked), seconds));
  }

  // Several requests may be posted before their answers are awaited, in order, so that the worker never
  // idles. Those behind one that takes the worker down are lost with it.
  void post(const Request& request);
  Answer await(int64_t id, double seconds);
  bool has_worker() const { return worker_ != nullptr; }

  // Gives the exit status of the worker, or of the tool that it runs under.
  int finish();

 private:
  void start();
  void make_ready();
  Answer exchange(int64_t id, const Request& request, double seconds);
  void discard_worker();

  enum class Stage { kNone, kStarting, kDeviceOpen, kSizeOpen };

  DeviceFacts device_;
  std::optional<CompilePool::Result> support_;
  Descriptor turn_;
  bool has_turn_ = false;
  std::unique_ptr<Child> worker_;
  Stage stage_ = Stage::kNone;
  Request size_;
  double size_seconds_ = 0;
  std::set<int64_t> loaded_;
};

}  // namespace runner
