// Devices that cannot be opened. Each here is a worker on the CPU under another name.
#include "run/tour.h"

#include <list>

#include "support/lab.h"

namespace runner::test {
namespace {

// Runs the lab on `count` devices, of which the first `broken` cannot be opened.
void tour_lab(const Lab& lab, int count, int broken) {
  ::setenv("RUNNER_CACHE", lab.path("cache").c_str(), 1);
  Job job = fresh_job(lab.database(), lab.path("lab.yaml"), {});
  DataFiles files;
  std::vector<Group> groups = make_agenda(job, {}, files);
  CompilePool compiles(600);
  std::list<Bench> owner;
  std::vector<Bench*> benches;
  for (int index = 0; index < count; ++index) {
    DeviceFacts device = groups[0].devices[0];
    device.uuid = std::to_string(index);
    auto worker = index < broken ? std::make_unique<Child>(Words{"false"}) : nullptr;
    benches.push_back(&owner.emplace_back(device, compiles, "", std::move(worker)));
  }
  Journal journal(job);
  Progress progress("", 0);
  Ledger ledger;
  Services services{compiles, journal, progress, ledger};
  tour(services, groups[0], benches, {}, [](const SizeAgenda&) {});
  journal.complete();
}

}  // namespace

TEST_CASE("a device that does not open leaves its cases to the others, unless it is the last") {
  Lab lab;
  lab.variant("same", Lab::kRight);
  lab.save("sizes: {n: {from: 1, to: 9}}\nparams: {p: [1, 2]}\nrepetitions: 2\n");
  tour_lab(lab, 3, 1);
  CHECK(lab.rows("SELECT count(*), sum(verified), sum(device_uuid = '0') FROM results") ==
        Rows{{"18", "18", "0"}});
  CHECK_THROWS_AS(tour_lab(lab, 2, 2), MachineError);
}

}  // namespace runner::test
