#include <map>
#include <ostream>
#include <set>

#include "base/text.h"
#include "report/table.h"
#include "report/terminal.h"
#include "report/words.h"

namespace runner {
namespace {

template <class T>
std::string scaled(const std::optional<T>& value, double unit, std::string_view name) {
  return value ? text("{:.0f}{}", static_cast<double>(*value) / unit, name) : "";
}

std::string progress_text(const RunRecord& run, int64_t cases) {
  const bool short_of_plan = run.planned_cases.value_or(0) > cases;
  return short_of_plan ? text("{} of {}", cases, *run.planned_cases) : std::to_string(cases);
}

// To the second.
std::string moment_text(const std::string& iso) { return iso.substr(0, iso.find_first_of(".Z")) + "Z"; }

std::string tally_text(std::span<const CaseRecord> cases) {
  std::map<Status, size_t> counts;
  for (const CaseRecord& record : cases) ++counts[record.status];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [status, count] : counts) parts.push_back(text("{} {}", count, name_of(status)));
  return parts.empty() ? "" : text(" ({})", join(parts, ", "));
}

}  // namespace

void print_devices(std::ostream& out, std::span<const DeviceRecord> devices) {
  Table table{{{"device"}, {"name"}, {"arch", false, true}}};
  for (const char* heading :
       {"processors", "clock", "memory", "cache", "memory clock", "bus width", "peak bandwidth", "driver"}) {
    table.columns.push_back({heading, true, true});
  }
  for (const DeviceRecord& device : devices) {
    table.rows.push_back(
        {{device.label, device.name, device.arch, scaled(device.processors, 1, ""),
          scaled(device.clock_khz, 1e3, " MHz"), scaled(device.memory_bytes, 1 << 20, " MiB"),
          scaled(device.cache_bytes, 1 << 10, " KiB"), scaled(device.memory_clock_khz, 1e3, " MHz"),
          scaled(device.bus_bits, 1, " bits"), scaled(device.peak_gb_per_s, 1, " GB/s"), device.driver}});
  }
  print_table(out, table);
}

void print_kernels(std::ostream& out, std::span<const KernelListing> kernels) {
  for (const KernelListing& kernel : kernels) {
    print_line(out, kernel.name + (kernel.description.empty() ? "" : ": " + kernel.description),
               Tone::kHeading);
    print_line(out, "  sizes:    " + join(kernel.sizes, ", "));
    print_line(out, "  variants: " + join(kernel.variants, ", "));
  }
}

void print_runs(std::ostream& out, std::span<const RunListing> runs) {
  Table table{{{"run", true},
               {"started"},
               {"experiment"},
               {"tag", false, true},
               {"status"},
               {"cases", true},
               {"host"},
               {"rerun of", true, true}}};
  for (const auto& [run, cases] : runs) {
    table.rows.push_back({{std::to_string(run.id), moment_text(run.started_at), run.experiment,
                           run.tag.value_or(""), std::string(name_of(run.status)), progress_text(run, cases),
                           run.host, run.rerun_of ? std::to_string(*run.rerun_of) : ""}});
  }
  print_table(out, table);
}

void print_run(std::ostream& out, const RunRecord& run, std::span<const CaseRecord> cases, Detail detail) {
  print_line(out, text("{}: {}", run_text(run), name_of(run.status)), Tone::kHeading);
  const auto fact = [&](std::string_view name, std::string_view value) {
    if (!trim(value).empty()) print_line(out, text("  {:<9} {}", name, trim(value)));
  };
  fact("about", run.description);
  fact("cases", progress_text(run, std::ssize(cases)) + tally_text(cases));
  fact("started", moment_text(run.started_at));
  if (run.rerun_of) fact("rerun of", text("run {}", *run.rerun_of));
  fact("host", text("{}, {}, {}", run.host, run.cpu, run.os));
  std::set<std::pair<std::string_view, std::string_view>> devices;
  std::set<std::string_view> compilers;
  for (const CaseRecord& record : cases) {
    if (!record.device.driver.empty()) devices.emplace(record.device.name, record.device.driver);
    if (record.compiler) compilers.insert(*record.compiler);
  }
  for (const auto& [name, driver] : devices) fact("device", text("{}, driver {}", name, driver));
  for (const std::string_view compiler : compilers) fact("compiler", compiler);
  fact("runner", run.runner_version + " " + run.runner_commit);
  out << '\n';

  print_sizes(out, run, cases, detail);
  if (run.status == RunStatus::kInterrupted) print_line(out, text("to finish it: runner resume {}", run.id));
}

}  // namespace runner
