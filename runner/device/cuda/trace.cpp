#include "device/cuda/trace.h"

#include <cupti_activity.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <string_view>

#include "base/error.h"
#include "base/library.h"
#include "base/text.h"

namespace runner::cuda {
namespace {

constexpr std::array kKinds = {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                               CUPTI_ACTIVITY_KIND_MEMSET};
constexpr size_t kBufferWords = 1 << 15;

struct Record {
  enum class Kind { kWork, kGate, kEnd };

  uint64_t start = 0, end = 0;
  Kind kind = Kind::kWork;
};

// CUPTI's callbacks take no context, and come from its own thread too.
struct Inbox {
  std::mutex mutex;
  std::vector<Record> records;
  decltype(&::cuptiActivityGetNextRecord) next_record = nullptr;
};

Inbox& inbox() {
  static Inbox instance;
  return instance;
}

// Later versions of these records only add members at the end.
Record read(const CUpti_Activity& activity) {
  if (activity.kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
    const auto& copy = reinterpret_cast<const CUpti_ActivityMemcpy5&>(activity);
    return {copy.start, copy.end};
  }
  if (activity.kind == CUPTI_ACTIVITY_KIND_MEMSET) {
    const auto& fill = reinterpret_cast<const CUpti_ActivityMemset4&>(activity);
    return {fill.start, fill.end};
  }
  const auto& kernel = reinterpret_cast<const CUpti_ActivityKernel9&>(activity);
  const std::string_view name = kernel.name != nullptr ? kernel.name : "";
  return {kernel.start, kernel.end,
          name == "runner_gate"  ? Record::Kind::kGate
          : name == "runner_end" ? Record::Kind::kEnd
                                 : Record::Kind::kWork};
}

void lend_buffer(uint8_t** buffer, size_t* size, size_t* most_records) {
  *buffer = reinterpret_cast<uint8_t*>(new uint64_t[kBufferWords]);
  *size = kBufferWords * sizeof(uint64_t);
  *most_records = 0;
}

void take_buffer(CUcontext, uint32_t, uint8_t* buffer, size_t, size_t used) {
  const std::lock_guard lock(inbox().mutex);
  for (CUpti_Activity* activity = nullptr; inbox().next_record(buffer, used, &activity) == CUPTI_SUCCESS;) {
    if (std::ranges::contains(kKinds, activity->kind)) inbox().records.push_back(read(*activity));
  }
  delete[] reinterpret_cast<uint64_t*>(buffer);
}

}  // namespace

struct Trace::Cupti {
  Library library;
  RUNNER_IMPORT(cuptiActivityRegisterCallbacks);
  RUNNER_IMPORT(cuptiActivityEnable);
  RUNNER_IMPORT(cuptiActivityDisable);
  RUNNER_IMPORT(cuptiActivityFlushAll);
  RUNNER_IMPORT(cuptiActivityGetNextRecord);
};

Trace::Trace(std::unique_ptr<Cupti> cupti) : cupti_(std::move(cupti)) {}
Trace::~Trace() = default;

std::unique_ptr<Trace> Trace::open() {
  const auto path = toolkit_library("libcupti.so");
  if (!path) return nullptr;
  try {
    std::unique_ptr<Trace> trace(new Trace(std::make_unique<Cupti>(Cupti{Library(*path)})));
    inbox().next_record = trace->cupti_->cuptiActivityGetNextRecord;
    if (trace->cupti_->cuptiActivityRegisterCallbacks(lend_buffer, take_buffer) != CUPTI_SUCCESS)
      return nullptr;
    trace->enable(true);
    return trace;
  } catch (const MachineError&) {
    return nullptr;
  }
}

void Trace::enable(bool wanted) {
  if (enabled_ == wanted) return;
  for (const CUpti_ActivityKind kind : kKinds) {
    const CUptiResult result = (wanted ? cupti_->cuptiActivityEnable : cupti_->cuptiActivityDisable)(kind);
    if (result != CUPTI_SUCCESS)
      throw MachineError(text("CUPTI failed with error {}", static_cast<int>(result)));
  }
  enabled_ = wanted;
  take_samples();
}

std::vector<int64_t> Trace::take_samples() {
  cupti_->cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  std::vector<Record> records;
  {
    const std::lock_guard lock(inbox().mutex);
    records.swap(inbox().records);
  }
  // A record without times means that CUPTI ran out of room; no sample near it can be trusted.
  if (std::ranges::any_of(records, [](const Record& record) { return record.start == 0; })) return {};
  // By their ends, since a kernel that may overlap its predecessor can start before the gate is over.
  std::ranges::stable_sort(records, {}, &Record::end);

  std::vector<int64_t> samples;
  uint64_t opened = 0;
  Record span;
  for (const Record& record : records) {
    if (record.kind == Record::Kind::kGate) {
      opened = record.end;
      span = {};
    } else if (record.kind == Record::Kind::kWork) {
      span = {span.start == 0 ? record.start : std::min(span.start, record.start), record.end};
    } else if (opened != 0) {
      samples.push_back(span.end == 0 ? 0 : static_cast<int64_t>(span.end - std::max(span.start, opened)));
      opened = 0;
    }
  }
  return samples;
}

}  // namespace runner::cuda
