#include <iostream>

#include "base/log.h"
#include "base/process.h"
#include "base/text.h"
#include "run/conduct.h"
#include "run/devices.h"
#include "run/preflight.h"

namespace runner {

int check(const Job& job) {
  catch_interrupts();
  DataFiles files;
  const std::vector<Group> groups = make_agenda(job, nominal_gpus(job.recipe), files, true);
  CompilePool compiles(patience_of(job.experiment.sampling));
  Progress progress(job.experiment.name, expected_cases(groups));
  const Preflight found = preflight(groups, compiles, &progress);
  progress.clear();

  for (const Group& group : groups) {
    int64_t cases = 0;
    for (const SizeAgenda& size : group.sizes) cases += size.source.expected_cases();
    const bool listed = group.sizes[0].source.is_listed();
    std::cout << text(
        "{}: {}{} at {} on {}\n", job.experiment.name, listed ? "" : "a search, of about ",
        plural(cases, "case"), plural(std::ssize(group.sizes), "size"),
        group.devices[0].kind == DeviceKind::kCpu ? "the CPU" : text("sm_{}", group.devices[0].cc));
  }
  if (found.beyond_device > 0)
    std::cout << text("{} would be skipped, as beyond the device's limits\n",
                      plural(found.beyond_device, "case"));
  for (const std::string& error : found.compile_errors) log::info(error);
  return found.compile_errors.empty() ? kDone : kFailed;
}

}  // namespace runner
