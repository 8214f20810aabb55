#include <thread>

#include "base/log.h"
#include "base/process.h"
#include "base/text.h"
#include "experiment/planner.h"
#include "run/conduct.h"
#include "run/devices.h"
#include "run/preflight.h"
#include "worker/bench.h"

namespace runner {

int profile(const Job& job, std::vector<std::string> tool) {
  constexpr double kAsLongAsItTakes = 1e9;
  catch_interrupts();
  if (!find_program(tool[0])) throw MachineError(text("there is no program '{}' on PATH", tool[0]));
  // The kernels that make and check the buffers stay out of the report.
  if (fs::path(tool[0]).filename() == "ncu" && !join(tool, " ").contains("--profile-from-start")) {
    tool.insert(tool.begin() + 1, {"--profile-from-start", "off"});
  }

  DataFiles files;
  std::unique_ptr<Child> scout;
  const std::vector<Group> groups =
      make_agenda(job, choose_gpus(job.recipe.devices, job.recipe.arch, scout), files);
  scout.reset();
  const Group& group = groups[0];
  SizePlan size = plan_size(group.setting, group.sizes[0].sizes);
  PlannedCase planned = plan_case(group.setting, size, group.sizes[0].source.waiting().front());
  if (planned.beyond_device) throw MachineError(*planned.beyond_device);
  for (Unit& unit : planned.plan.units)
    unit.options.emplace_back(unit.kind == Unit::Kind::kHostLibrary ? "-g" : "-lineinfo");

  CompilePool compiles(patience_of(job.experiment.sampling));
  Bench bench(group.devices[0], compiles, live_roots().builtin, std::make_unique<Child>(tool));
  for (; !bench.take_turn(); std::this_thread::sleep_for(std::chrono::milliseconds(50)))
    throw_if_interrupted();
  try {
    bench.open({}, kAsLongAsItTakes);
    const Program program{planned.plan, compiles.wait_for(planned.plan.units)};
    for (const Artifact& artifact : program.artifacts) hold_to_archive(job, artifact.dependencies);
    bench.admit(0, program, kAsLongAsItTakes);
    bench.release(0, kAsLongAsItTakes);
  } catch (const CaseError& error) {
    bench.finish();
    log::info(text("{}: {}", name_of(error.status), error.what()));
    return kFailed;
  }
  return bench.finish();
}

}  // namespace runner
