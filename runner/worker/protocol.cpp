#include "worker/protocol.h"

#include "base/outcome.h"
#include "compile/wire.h"

namespace runner {

RUNNER_WIRE(SourceText, name, text, first_line)
RUNNER_WIRE(Location, source, line, column)

template <class Archive>
void save(Archive& archive, const Expression& expression) {
  archive(expression.source(), expression.location());
}

template <class Archive>
void load(Archive& archive, Expression& expression) {
  std::string source;
  Location at;
  archive(source, at);
  expression = Expression(source, at);
}

RUNNER_WIRE(LaunchShape, kind, axes)
RUNNER_WIRE(Place, buffer, offset, at)
RUNNER_WIRE(TensorMapArgument, place, shape, box, swizzle)
RUNNER_WIRE(Argument, value, at)
RUNNER_WIRE(Target, name, source, unit, entry)
RUNNER_WIRE(LaunchStep, kernel, arguments, block, grid, cover, shared, cooperative, overlap, carveout,
            cluster)
RUNNER_WIRE(CallStep, function, arguments)
RUNNER_WIRE(CopyStep, from, to, count)
RUNNER_WIRE(FillStep, place, value, count)
RUNNER_WIRE(RepeatStep, passes, index, steps, swap)
RUNNER_WIRE(Step, action, condition, at)
RUNNER_WIRE(StepLists, setup, before, timed, after, teardown)
RUNNER_WIRE(Generator, kind, seed, first, values, offset, scale)
RUNNER_WIRE(DataFile, path, format)
RUNNER_WIRE(BufferPlan, name, type, shape, count, role, memory, init, contents, common)
RUNNER_WIRE(Plan, scope, buffers, units, lists, needs_host_clock)
RUNNER_WIRE(Program, plan, artifacts)
RUNNER_WIRE(Check, buffer, expect, rel, abs, at)
RUNNER_WIRE(DeviceFacts, kind, index, name, uuid, driver, cc, emulated, sm_count, max_threads_per_sm,
            registers_per_sm, shared_per_sm, max_shared_per_block, l2_bytes, memory_bytes, cpu_threads,
            clock_khz, memory_clock_khz, bus_bits)
RUNNER_WIRE(Survey, time_ns, finest_timer)
RUNNER_WIRE(LaunchFacts, block, grid, registers, shared_bytes, spill_bytes, occupancy)
RUNNER_WIRE(Admission, output_hash, survey, launch, steps)
RUNNER_WIRE(Conditions, sm_clock_mhz, temperature_c, throttle, shared)
RUNNER_WIRE(RoundOrder, id, samples, timer, or_events, cache)
RUNNER_WIRE(Round, times_ns, timer, tick_ns, conditions)

namespace request {

template <class Archive>
void serialize(Archive&, ListGpus&) {}
template <class Archive>
void serialize(Archive&, Collect&) {}
RUNNER_WIRE(Compile, unit, scratch)
RUNNER_WIRE(OpenDevice, device)
RUNNER_WIRE(Support, artifact)
RUNNER_WIRE(OpenSize, checks, scope, reference)
RUNNER_WIRE(Admit, id, program)
RUNNER_WIRE(Sample, order)
RUNNER_WIRE(Energy, id, sample_ns)
RUNNER_WIRE(Save, id, buffer, file)
RUNNER_WIRE(Release, id)

}  // namespace request

namespace {

struct Failure {
  enum class Kind { kCase, kDamage, kOutOfMemory, kInput, kMachine };

  Kind kind = Kind::kMachine;
  Status status = Status::kFault;
  std::string message;
};
RUNNER_WIRE(Failure, kind, status, message)

using Reply = std::variant<Answer, Failure>;

template <class Error>
bool is(const std::exception& error) {
  return dynamic_cast<const Error*>(&error) != nullptr;
}

}  // namespace

std::string encode_request(const Request& request) { return to_wire(request); }
Request decode_request(std::string message) { return from_wire<Request>(std::move(message)); }
std::string encode_answer(const Answer& answer) { return to_wire(Reply(answer)); }

std::string encode_failure(const std::exception& error) {
  using Kind = Failure::Kind;
  Failure failure{.message = error.what()};
  if (const auto* failed = dynamic_cast<const CaseError*>(&error)) {
    failure.status = failed->status;
    failure.kind = is<Damage>(error)        ? Kind::kDamage
                   : is<OutOfMemory>(error) ? Kind::kOutOfMemory
                                            : Kind::kCase;
  } else if (is<InputError>(error)) {
    failure.kind = Kind::kInput;
  }
  return to_wire(Reply(failure));
}

Answer decode_answer(std::string message) {
  auto reply = from_wire<Reply>(std::move(message));
  const auto* failure = std::get_if<Failure>(&reply);
  if (failure == nullptr) return std::get<Answer>(std::move(reply));
  switch (failure->kind) {
    case Failure::Kind::kCase:
      throw CaseError(failure->status, failure->message);
    case Failure::Kind::kDamage:
      throw Damage(failure->message);
    case Failure::Kind::kOutOfMemory:
      throw OutOfMemory(failure->message);
    case Failure::Kind::kInput:
      throw InputError(std::runtime_error(failure->message));
    default:
      throw MachineError(failure->message);
  }
}

}  // namespace runner
