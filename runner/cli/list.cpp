#include <iostream>

#include "base/error.h"
#include "base/files.h"
#include "base/log.h"
#include "base/text.h"
#include "cli/commands.h"
#include "device/cpu/cpu_device.h"
#include "experiment/registry.h"
#include "report/terminal.h"
#include "run/records.h"
#include "store/store.h"
#include "worker/bench.h"

namespace runner::cli {
namespace {

void list_runs(const fs::path& path) {
  if (!fs::exists(path)) return log::info(text("no runs yet: there is no database at {}", path.string()));
  Database database(path, Database::Mode::kRead);
  std::vector<RunListing> listings;
  database.read([&] {
    for (const RunRecord& run : read_runs(database)) listings.push_back({run, count_cases(database, run.id)});
  });
  print_runs(std::cout, listings);
}

void list_kernels() {
  const Roots roots = live_roots();
  std::vector<KernelListing> listings;
  for (const std::string& name : registered_kernels(roots)) {
    const Kernel kernel = load_kernel_file(find_kernel_file({.scalar = name}, {roots}), roots);
    listings.push_back({name, kernel.description, names_of(kernel.sizes), names_of(kernel.variants)});
  }
  print_kernels(std::cout, listings);
}

void list_devices() {
  std::unique_ptr<Child> worker;
  std::vector<DeviceRecord> devices;
  for (const DeviceFacts& gpu : discover_gpus(worker)) devices.push_back(record_of(gpu));
  devices.push_back(record_of(cpu_facts()));
  print_devices(std::cout, devices);
}

int list(const Arguments& arguments) {
  const std::string& what = arguments.one("WHAT");
  if (what == "kernels") list_kernels();
  if (what == "runs") list_runs(arguments.one("--db"));
  if (what == "devices") list_devices();
  return kDone;
}

}  // namespace

Command list_command() {
  return {"list",
          "Lists the built-in kernels, the stored runs or the devices",
          {{"WHAT", "What to list", Option::Kind::kRequired, "", {"kernels", "runs", "devices"}}},
          list};
}

}  // namespace runner::cli
