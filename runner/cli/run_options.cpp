#include "cli/run_options.h"

namespace runner::cli {

Option experiment_files_option() { return {"FILE", "Experiment files", Option::Kind::kSome}; }
Option set_option() {
  return {"--set", "Replaces a value of the experiment: sizes.n=2**24", Option::Kind::kValues};
}
Option device_option() { return {"--device", "auto, cpu, cuda:N, a list of GPUs, or all"}; }
Option arch_option() {
  return {"--arch", "Compiles for this architecture, such as sm_75, and keeps to its limits"};
}
Option tag_option() { return {"--tag", "A name by which to find the run later"}; }

void apply_run_options(const Arguments& arguments, Job& job) {
  const auto given = [&](const std::string& name) {
    return arguments.given.contains(name) ? arguments.maybe(name) : std::nullopt;
  };
  job.recipe.devices = given("--device").value_or(job.recipe.devices);
  job.recipe.arch = given("--arch").value_or(job.recipe.arch);
  const auto tag = given("--tag");
  if (!tag) return;
  if (*tag == "last" || tag->find_first_not_of("0123456789") == std::string::npos) {
    throw InputError("a tag cannot be empty, a number or 'last', which name runs already",
                     "add a letter, as in v2");
  }
  job.run.tag = tag;
}

}  // namespace runner::cli
