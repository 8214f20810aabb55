#include "support/lab.h"

namespace runner::test {

void Lab::variant(const std::string& name, const std::string& body) { variants_.emplace_back(name, body); }

void Lab::save(const std::string& experiment, const std::string& kernel) const {
  std::string source = "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n";
  std::string variants;
  for (const auto& [name, body] : variants_) {
    source += text(R"(extern "C" int {}(void* const* args, void*) {{
  static long made = 0;
  const long calls = made++, n = *(long*)args[0], p = *(long*)args[3];
  float *x = (float*)args[1], *y = (float*)args[2];
  {}
  return 0;
}}
)",
                   name, body);
  }
  for (const auto& [name, body] : variants_) {
    variants += text(
        "    {0}: {{device: cpu, source: lab.cpp, params: {{p: 0}}, default: {1}, steps: [{{call: {0}, args: "
        "[n, x, y, p]}}]}}\n",
        name, name != "good");
  }
  std::string indented;
  for (const std::string& line : split(kernel, '\n')) indented += "  " + line + "\n";
  write("lab.cpp", source);
  write("lab.yaml", text(R"({}kernel:
  sizes: {{n: 1000, scale: 1}}
  buffers:
    x: {{type: float32, count: n, init: {{uniform: [scale, 2 * scale]}}}}
    y: {{type: float32, count: n, role: out}}
  bytes: 8 * n
  reference: good
{}  variants:
{})",
                         experiment, indented, variants));
}

Outcome Lab::run(const std::string& experiment, const std::string& kernel) const {
  save(experiment, kernel);
  return runner({"lab.yaml"});
}

std::string Lab::of(const std::string& variant, const std::string& column) const {
  return value(text("SELECT {} FROM results WHERE variant = '{}' AND run_id = (SELECT max(run_id) FROM runs)",
                    column, variant));
}

bool Lab::has_processes() const {
  std::error_code gone;
  for (const auto& process : fs::directory_iterator("/proc", gone)) {
    if (fs::equivalent(process.path() / "cwd", path(), gone)) return true;
  }
  return false;
}

}  // namespace runner::test
