// Compiles ahead of the device, in processes, since NVRTC's threads hold each other up.
#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "compile/cache.h"
#include "worker/channel.h"

namespace runner {

// For any number of threads. Units compile in the order that they were asked for, and equal ones once.
class CompilePool {
 public:
  // A compile that fails gives a CaseError.
  using Result = std::shared_future<Artifact>;

  explicit CompilePool(double timeout_seconds);
  ~CompilePool();

  Result request(const Unit& unit);
  std::vector<Artifact> wait_for(const std::vector<Unit>& units);

  // No compile runs while the returned object lives, so that none disturbs timing by the host's clock.
  [[nodiscard]] std::shared_ptr<void> hush();

 private:
  void work(const std::stop_token& stop);
  Artifact produce(const Unit& unit, std::optional<Child>& compiler, const std::stop_token& stop);

  double timeout_;
  CompileCache cache_;
  std::atomic<bool> grew_ = false;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::map<Unit, Result> results_;
  std::deque<std::pair<Unit, std::promise<Artifact>>> queue_;
  std::deque<std::pair<Unit, size_t>> finished_;  // with the size of each; old ones are left to the cache
  size_t finished_bytes_ = 0;
  size_t busy_ = 0, hushes_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace runner
