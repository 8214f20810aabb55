// Holds the manual's examples to the real binary. A block whose first line is a comment with a file's name is
// that file.
#include "base/library.h"
#include "base/process.h"
#include "support/support.h"

namespace runner::test {
namespace {

using Words = std::vector<std::string>;

struct Block {
  std::string language;
  Words lines;

  std::string content() const { return join(lines, "\n") + "\n"; }
  bool has_key(const std::string& key) const {
    return std::ranges::any_of(lines, [&](auto& line) { return line.starts_with(key + ":"); });
  }
  std::string file_name() const {
    const Words words = split(lines.empty() ? "" : lines[0], ' ');
    const bool is_named =
        words.size() == 2 && (words[0] == "//" || words[0] == "#") && words[1].contains(".");
    return is_named ? fs::path(words[1]).filename() : "";
  }
};

std::vector<Block> blocks_in(const std::string& page) {
  std::vector<Block> blocks;
  bool inside = false;
  for (const std::string& line : split(read_file(source_folder() / page), '\n')) {
    if (line.starts_with("```")) {
      inside = !inside;
      if (inside) blocks.push_back({line.substr(3)});
    } else if (inside) {
      blocks.back().lines.push_back(line);
    }
  }
  return blocks;
}

Words pages() {
  Words found = {"README.md"};
  for (const auto& entry : fs::directory_iterator(source_folder() / "docs")) {
    if (entry.path().extension() == ".md") found.push_back("docs" / entry.path().filename());
  }
  return found;
}

// The top of the project, the examples' sources, and over those the files that the page shows.
void furnish(const Sandbox& box, const std::vector<Block>& blocks) {
  for (const char* name : {"experiments", "kernels", "scripts", "Makefile"})
    fs::copy(source_folder() / name, box.path(name), fs::copy_options::recursive);
  for (const auto& entry : fs::directory_iterator(source_folder() / "results")) {
    if (entry.path().extension() == ".sql") box.write("results" / entry.path().filename(), read_file(entry));
  }
  for (const auto& entry : fs::directory_iterator(source_folder() / "experiments/examples")) {
    if (entry.path().extension() != ".yaml" && entry.is_regular_file()) fs::copy(entry, box.path());
  }
  for (const Block& block : blocks) {
    if (!block.file_name().empty()) box.write(block.file_name(), block.content());
  }
}

void save_data_files(const Sandbox& box) {
  box.write("data.yaml", "kernel: hotspot\nsizes: {nx: 64, ny: 64, nz: 8, steps: 1}\nrepetitions: 1\n");
  for (const char* file : {"start.npy", "known.npy", "{file: power_64x8, format: rodinia}"})
    REQUIRE(box.runner({"data.yaml", "--device", "cpu", "--set", text("save.temp={}", file)}).status == 0);
}

TEST_CASE("every YAML block in the manual passes check") {
  if (!toolkit_folder()) return skip("there is no CUDA Toolkit");
  int checked = 0;
  for (const std::string& page : pages()) {
    const std::vector<Block> blocks = blocks_in(page);
    const Sandbox box;
    furnish(box, blocks);
    for (const Block& block : blocks) {
      if (block.language != "yaml") continue;
      if (block.has_key("inputs")) save_data_files(box);
      box.write("shown.kernel.yaml", block.content());
      box.write("shown.yaml", block.has_key("kernel") ? block.content() : "kernel: shown.kernel.yaml\n");
      const Outcome outcome = box.runner({"check", "shown.yaml"});
      CHECK_MESSAGE(outcome.status == 0, page, ":\n", block.content(), outcome.err);
      ++checked;
    }
  }
  CHECK(checked >= 10);
}

TEST_CASE("every page's commands work in their order") {
  if (!toolkit_folder()) return skip("there is no CUDA Toolkit");
  const fs::path build = runner_binary().parent_path().parent_path();
  for (const std::string& page : pages()) {
    const std::vector<Block> blocks = blocks_in(page);
    std::string script;
    for (const Block& block : blocks) script += block.language == "sh" ? block.content() : "";
    if (script.empty()) continue;
    if (script.contains("| jq ") && !find_program("jq")) {
      skip(page + " needs jq");
      continue;
    }
    const Sandbox box;
    furnish(box, blocks);
    const Finished finished =
        run_program({"env", "-C", box.path(), "RUNNER_CACHE=" + cache_of_tests().string(),
                     source_folder() / "tests/docs/follow", build, box.write("page.sh", script)});
    CHECK_MESSAGE(finished.status == 0, page, ":\n", finished.output);
    // Two more than those that `follow` starts with.
    if (page == "docs/tutorial.md" || page == "docs/commands.md")
      CHECK(box.value("SELECT count(*) >= 4 FROM runs WHERE status = 'complete'") == "1");
  }
}

}  // namespace
}  // namespace runner::test
