#include "worker/bench.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/outcome.h"
#include "base/text.h"
#include "device/cuda/cuda_device.h"

namespace runner {
namespace {

constexpr double kStartSeconds = 120;
constexpr int64_t kNoCase = -1;

// A failure here is the machine's, whatever shape it took.
template <class Work>
auto starting(const std::string& what, const Work& work) {
  try {
    return work();
  } catch (const CaseError& error) {
    throw MachineError(text("{}: {}", what, error.what()));
  }
}

// Always in /tmp, which all users share; TMPDIR may be private to a job.
Descriptor open_turn_file(const DeviceFacts& gpu) {
  const std::string path = text("/tmp/runner-{}.lock", gpu.uuid);
  Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW));
  if (file.get() >= 0) return file;
  file = Descriptor(::open(path.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0444));
  if (file.get() < 0) throw system_failure("cannot open " + path);
  ::fchmod(file.get(), 0444);
  return file;
}

}  // namespace

std::vector<DeviceFacts> discover_gpus(std::unique_ptr<Child>& worker) {
  if (!worker) worker = std::make_unique<Child>();
  worker->send(encode_request(request::ListGpus{}));
  return starting("starting the NVIDIA driver", [&] {
    return std::get<std::vector<DeviceFacts>>(decode_answer(worker->receive(kStartSeconds)));
  });
}

Bench::Bench(DeviceFacts device, CompilePool& compiles, const fs::path& builtin,
             std::unique_ptr<Child> worker)
    : device_(std::move(device)), worker_(std::move(worker)) {
  if (device_.kind == DeviceKind::kCpu) return;
  support_ = compiles.request(support_unit(builtin, device_));
  turn_ = open_turn_file(device_);
}

Bench::~Bench() {
  // Killing the worker would lose the report of a tool that watches the whole run.
  if (under_tool() && stage_ == Stage::kSizeOpen && std::uncaught_exceptions() == 0) finish();
}

bool Bench::take_turn() {
  if (has_turn_) return true;
  has_turn_ = device_.kind == DeviceKind::kCpu || ::flock(turn_.get(), LOCK_EX | LOCK_NB) == 0;
  if (has_turn_) start();
  return has_turn_;
}

void Bench::start() {
  if (!worker_) worker_ = std::make_unique<Child>();
  worker_->send(encode_request(request::OpenDevice{device_}));
  stage_ = Stage::kStarting;
}

void Bench::wait_for_device() {
  if (stage_ == Stage::kNone) start();
  if (stage_ == Stage::kStarting) {
    starting("opening " + label_of(device_), [&] {
      if (support_) worker_->send(encode_request(request::Support{support_->get()}));
      decode_answer(worker_->receive(kStartSeconds));
    });
    stage_ = Stage::kDeviceOpen;
  }
}

void Bench::make_ready() {
  wait_for_device();
  if (stage_ == Stage::kDeviceOpen) {
    exchange(kNoCase, size_, size_seconds_);
    stage_ = Stage::kSizeOpen;
  }
}

void Bench::open(request::OpenSize size, double seconds) {
  size_ = std::move(size);
  size_seconds_ = seconds;
  loaded_.clear();
  stage_ = std::min(stage_, Stage::kDeviceOpen);
  make_ready();
}

Admission Bench::admit(int64_t id, Program program, double seconds) {
  make_ready();
  Admission admission = ask(id, request::Admit{id, std::move(program)}, seconds);
  loaded_.insert(id);
  return admission;
}

void Bench::release(int64_t id, double seconds) {
  if (loaded_.erase(id) > 0) ask(id, request::Release{id}, seconds);
}

Answer Bench::exchange(int64_t id, const Request& request, double seconds) {
  post(request);
  return await(id, seconds);
}

void Bench::post(const Request& request) { worker_->send(encode_request(request)); }

Answer Bench::await(int64_t id, double seconds) {
  try {
    return decode_answer(worker_->receive(seconds));
  } catch (const Damage&) {
    discard_worker();
    throw;
  } catch (const CaseError& error) {
    loaded_.erase(id);
    // A tool reports on the fault only once its process has ended.
    if (error.status == Status::kFault && (under_tool() || worker_->has_tool())) finish();
    if (error.status == Status::kFault || error.status == Status::kTimeout) discard_worker();
    throw;
  }
}

void Bench::discard_worker() {
  worker_.reset();
  loaded_.clear();
  stage_ = Stage::kNone;
}

int Bench::finish() {
  const int status = worker_ ? worker_->finish() : 0;
  discard_worker();
  return status;
}

}  // namespace runner
