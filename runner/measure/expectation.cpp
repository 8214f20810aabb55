#include "measure/expectation.h"

#include "base/text.h"

namespace runner {
namespace {

// The buffers that `abs` reads, as they are after the reference ran.
std::vector<const Trial::Named*> buffers_read(const Expression& abs, const Trial* reference) {
  std::vector<const Trial::Named*> read;
  for (const std::string& name : abs.names()) {
    if (const auto* buffer = reference != nullptr ? named(reference->buffers(), name) : nullptr)
      read.push_back(buffer);
  }
  return read;
}

double allowance(const Expression& abs, const Scope& scope) {
  const double value = abs.real(scope);
  if (value < 0)
    throw InputError(abs.location(), "a tolerance cannot be negative", "use abs() around what may be");
  return value;
}

// The factor w where `abs` is w times one buffer's magnitude, as it usually is. That needs no pass on the
// host.
std::optional<double> proportion_to(const std::string& buffer, const Expression& abs, Scope scope) {
  const auto at = [&](double magnitude) {
    scope[buffer] = magnitude;
    return allowance(abs, scope);
  };
  const double weight = at(1);
  const bool proportional = std::ranges::all_of(std::array{0.0, 0x1p-100, 0x1p-10, 2.0, 0x1p100},
                                                [&](double x) { return at(x) == weight * x; });
  return proportional ? std::optional(weight) : std::nullopt;
}

Storage allowances(Device& device, const Expression& abs, Scope scope,
                   const std::vector<const Trial::Named*>& read, int64_t count) {
  std::vector<Storage> copies;
  copies.reserve(read.size());
  for (const auto* buffer : read)
    copies.push_back(copy_of(device, buffer->buffer->view(), Memory::kPageable));
  const Storage host = make_storage(device, Type::kFloat64, count, Memory::kPageable);
  device.wait();
  for (int64_t i = 0; i < count; ++i) {
    for (size_t k = 0; k < read.size(); ++k)
      scope[read[k]->name] = std::abs(to_real(copies[k].view.type, load(copies[k].view, i)));
    put(host.view, i, from_real(Type::kFloat64, allowance(abs, scope)));
  }
  Storage slack = copy_of(device, host.view, Memory::kDevice);
  device.wait();
  return slack;
}

void set_tolerance(Device& device, const Check& check, const Scope& scope, const Trial* reference,
                   Expectation& expectation) {
  expectation.rel = check.rel;
  const auto read = buffers_read(check.abs, reference);
  if (read.empty()) {
    expectation.abs = allowance(check.abs, scope);
    return;
  }
  for (const auto* buffer : read) {
    const View& view = buffer->buffer->view();
    if (view.count != check.buffer.count ||
        device.inspect(std::array{Inspection{.got = view, .measure = true}})[0].not_finite > 0) {
      throw InputError(
          check.abs.location(),
          text("'{}' does not have a finite value for each element of '{}'", buffer->name, check.buffer.name),
          "have the reference fill it");
    }
  }
  const auto weight = read.size() == 1 ? proportion_to(read[0]->name, check.abs, scope) : std::nullopt;
  expectation.weight = weight.value_or(1);
  expectation.slack = weight ? copy_of(device, read[0]->buffer->view(), Memory::kDevice)
                             : allowances(device, check.abs, scope, read, check.buffer.count);
}

}  // namespace

Inspection Expectation::applied_to(Inspection job) const {
  job.expected = values.view;
  job.slack = slack.view;
  job.abs = abs;
  job.rel = rel;
  job.weight = weight;
  return job;
}

std::optional<Expectation> make_expectation(Device& device, const Check& check, const Scope& scope,
                                            const Trial* reference) {
  const BufferPlan& plan = check.buffer;
  const Memory memory = plan.memory == Memory::kPageable ? Memory::kPageable : Memory::kDevice;
  Expectation expectation{plan.name};
  if (check.expect) {
    expectation.values = make_storage(device, plan.type, plan.count, memory);
    load_file(device, *check.expect, plan.shape, expectation.values.view);
  } else if (reference != nullptr) {
    expectation.values = copy_of(device, named(reference->buffers(), plan.name)->buffer->view(), memory);
  } else {
    return std::nullopt;
  }
  if (!is_real(plan.type)) return expectation;

  const Findings measured =
      device.inspect(std::array{Inspection{.got = expectation.values.view, .measure = true}})[0];
  if (measured.not_finite > 0) {
    throw InputError(check.at,
                     text("the reference for '{}' is not finite in {} of {} elements", plan.name,
                          measured.not_finite, plan.count),
                     "it must write every element, and the inputs must not make it overflow");
  }
  Scope with_rms = scope;
  with_rms["rms"] = std::min(std::sqrt(measured.squares / static_cast<double>(plan.count)),
                             std::sqrt(std::numeric_limits<double>::max()));
  set_tolerance(device, check, with_rms, reference, expectation);

  const Inspection zeros = expectation.applied_to({.got = {nullptr, plan.type, plan.count}});
  if (measured.squares > 0 && device.inspect(std::array{zeros})[0].wrong == 0) {
    throw InputError(check.at,
                     text("this tolerance is so wide that all zeros would pass for '{}', whose rms is {:.3g}",
                          plan.name, std::get<double>(with_rms["rms"])),
                     "scale it with the reference, as in {rel: 1e-5, abs: 1e-5 * rms}");
  }
  return expectation;
}

Bits fetch_element(Device& device, const View& view, int64_t index) {
  Bits bits = 0;
  device.copy(&bits, part_of(view, index, 1));
  device.wait();
  return bits;
}

}  // namespace runner
