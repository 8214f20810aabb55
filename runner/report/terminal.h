// Results as tables for people. Colour and symbols only where standard output is a terminal.
#pragma once

#include <iosfwd>
#include <span>

#include "store/records.h"

namespace runner {

enum class Detail { kBrief, kAll };

// A table for each size and device model, with its failures below. In brief, a long sweep is cut to its
// fastest cases and the best of each variant.
void print_sizes(std::ostream& out, const RunRecord& run, std::span<const CaseRecord> cases,
                 Detail detail = Detail::kBrief);

// For `show`: the run, its machine and every size.
void print_run(std::ostream& out, const RunRecord& run, std::span<const CaseRecord> cases, Detail detail);

// After a rerun: what differs in the machine, which outputs are bit-identical, and how the times compare.
void print_rerun(std::ostream& out, const RunRecord& old_run, std::span<const CaseRecord> old_cases,
                 const RunRecord& new_run, std::span<const CaseRecord> new_cases);

// For `list devices` and `list kernels`.
struct KernelListing {
  std::string name, description;
  std::vector<std::string> sizes, variants;
};
void print_devices(std::ostream& out, std::span<const DeviceRecord> devices);
void print_kernels(std::ostream& out, std::span<const KernelListing> kernels);

// For `list runs`.
struct RunListing {
  RunRecord run;
  int64_t cases = 0;
};
void print_runs(std::ostream& out, std::span<const RunListing> runs);

}  // namespace runner
