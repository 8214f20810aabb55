#include "worker/compile_pool.h"

#include "base/outcome.h"
#include "base/process.h"
#include "base/text.h"
#include "worker/protocol.h"

namespace runner {

CompilePool::CompilePool(double timeout_seconds)
    : timeout_(timeout_seconds), cache_(cache_folder() / "compiled") {}

CompilePool::~CompilePool() {
  for (std::jthread& thread : threads_) thread.request_stop();
  threads_.clear();
  if (grew_) cache_.trim();
}

CompilePool::Result CompilePool::request(const Unit& unit) {
  const std::lock_guard lock(mutex_);
  const auto [result, is_new] = results_.try_emplace(unit);
  if (!is_new) return result->second;
  result->second = queue_.emplace_back(unit, std::promise<Artifact>()).second.get_future();
  if (threads_.size() < std::min<size_t>(usable_cores(), busy_ + queue_.size())) {
    threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
  }
  changed_.notify_all();
  return result->second;
}

std::vector<Artifact> CompilePool::wait_for(const std::vector<Unit>& units) {
  std::vector<Result> results;
  results.reserve(units.size());
  for (const Unit& unit : units) results.push_back(request(unit));
  std::vector<Artifact> artifacts;
  artifacts.reserve(units.size());
  for (const Result& result : results) artifacts.push_back(result.get());
  return artifacts;
}

std::shared_ptr<void> CompilePool::hush() {
  std::unique_lock lock(mutex_);
  ++hushes_;
  changed_.wait(lock, [&] { return busy_ == 0; });
  return {nullptr, [this](void*) {
            const std::lock_guard ending(mutex_);
            --hushes_;
            changed_.notify_all();
          }};
}

void CompilePool::work(const std::stop_token& stop) {
  constexpr size_t kMostBytesHeld = 128 << 20;
  std::optional<Child> compiler;
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !queue_.empty() && hushes_ == 0; }) &&
         !stop.stop_requested()) {
    auto [unit, promise] = std::move(queue_.front());
    queue_.pop_front();
    ++busy_;
    lock.unlock();
    size_t bytes = 0;
    try {
      Artifact artifact = produce(unit, compiler, stop);
      bytes = artifact.image.size() + 256 * artifact.dependencies.size();
      promise.set_value(std::move(artifact));
    } catch (...) {
      promise.set_exception(std::current_exception());
    }
    lock.lock();
    if (bytes > 0) finished_bytes_ += finished_.emplace_back(unit, bytes).second;
    for (; finished_bytes_ > kMostBytesHeld; finished_.pop_front()) {
      finished_bytes_ -= finished_.front().second;
      results_.erase(finished_.front().first);
    }
    --busy_;
    changed_.notify_all();
  }
}

Artifact CompilePool::produce(const Unit& unit, std::optional<Child>& compiler, const std::stop_token& stop) {
  throw_if_interrupted();
  if (auto cached = cache_.find(unit)) return std::move(*cached);
  if (!compiler) compiler.emplace();
  const TemporaryFolder scratch;
  compiler->send(encode_request(request::Compile{unit, scratch.path()}));
  std::string reply;
  try {
    reply = compiler->receive(timeout_, [&] { return stop.stop_requested(); });
  } catch (const CaseError& error) {
    compiler.reset();
    throw CaseError(error.status == Status::kTimeout ? Status::kTimeout : Status::kCompileError,
                    text("compiling {}: {}", unit.source, error.what()));
  } catch (const Interrupted&) {
    compiler.reset();
    throw;
  }
  auto artifact = std::get<Artifact>(decode_answer(std::move(reply)));
  cache_.keep(unit, artifact);
  grew_ = true;
  return artifact;
}

}  // namespace runner
