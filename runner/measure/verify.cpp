#include "measure/verify.h"

#include "base/hash.h"
#include "base/outcome.h"
#include "base/text.h"

namespace runner {
namespace {

std::string place_text(const Trial::Named& buffer, int64_t index) {
  std::string place = text("{}[{}]", buffer.name, index);
  if (buffer.shape.size() == 1) return place;
  Shape position = buffer.shape;
  for (size_t axis = position.size(); axis-- > 0; index /= buffer.shape[axis])
    position[axis] = index % buffer.shape[axis];
  return text("{} (at {})", place, fmt::join(position, ", "));
}

std::string mismatch(Device& device, const Trial& trial, const Trial::Named& buffer, const Inspection& job,
                     const Findings& found) {
  const auto index = static_cast<int64_t>(found.first_wrong);
  const Bits got = fetch_element(device, job.got, index);
  return text("{} is {}{}, expected {}; {} of {} elements are wrong", place_text(buffer, index),
              element_text(job.got.type, got), got == trial.last_poison(buffer) ? " (never written)" : "",
              element_text(job.expected.type, fetch_element(device, job.expected, index)), found.wrong,
              job.got.count);
}

}  // namespace

std::string verify(Device& device, Trial& trial, std::span<const Check> checks,
                   const std::vector<Expectation>& expectations) {
  trial.finish_samples();
  const std::vector<Trial::Named>& buffers = trial.buffers();
  std::vector<Inspection> jobs;
  for (const Trial::Named& buffer : buffers) {
    const Expectation* expectation = named(expectations, buffer.name);
    jobs.push_back(expectation != nullptr ? expectation->applied_to(buffer.buffer->inspection())
                                          : buffer.buffer->inspection());
  }
  const std::vector<Findings> findings = device.inspect(jobs);

  for (size_t i = 0; i < buffers.size(); ++i) {
    if (findings[i].written_after > 0) throw Damage(text("wrote past the end of '{}'", buffers[i].name));
    if (findings[i].written_before > 0) throw Damage(text("wrote before the start of '{}'", buffers[i].name));
    if (buffers[i].role == Role::kIn && findings[i].digest != buffers[i].buffer->first_digest()) {
      throw Damage(
          text("changed the input '{}'; a buffer that may change needs 'role: inout'", buffers[i].name));
    }
  }
  for (size_t i = 0; i < buffers.size(); ++i) {
    if (findings[i].wrong > 0)
      throw CaseError(Status::kWrong, mismatch(device, trial, buffers[i], jobs[i], findings[i]));
  }
  std::string digests;
  for (const Check& check : checks) {
    digests += text("{} {}\n", check.buffer.count,
                    findings[named(buffers, check.buffer.name) - buffers.data()].digest);
  }
  return hash_text(digests).substr(0, 16);
}

}  // namespace runner
