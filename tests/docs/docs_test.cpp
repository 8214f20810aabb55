// Holds the manual's examples to the real binary. A block whose first line is a comment with a file's name is
// that file.
#include <iomanip>
#include <sstream>

#include "base/library.h"
#include "support/support.h"

namespace runner::test {
namespace {

using Words = std::vector<std::string>;

struct Block {
  std::string language;
  Words lines;

  std::string content() const { return join(lines, "\n") + "\n"; }
  bool has_key(const std::string& key) const {
    return language == "yaml" &&
           std::ranges::any_of(lines, [&](auto& line) { return line.starts_with(key + ":"); });
  }
  std::string file_name() const {
    const Words words = split(lines.empty() ? "" : lines[0], ' ');
    const bool is_named =
        words.size() == 2 && (words[0] == "//" || words[0] == "#") && contains(words[1], ".");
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
  Words found;
  if (fs::exists(source_folder() / "README.md")) found.emplace_back("README.md");
  for (const auto& entry : fs::directory_iterator(source_folder() / "docs")) {
    if (entry.path().extension() == ".md") found.push_back("docs" / entry.path().filename());
  }
  return found;
}

// The shipped experiments, the examples' sources, and over those the files that the page shows.
void furnish(const Sandbox& box, const std::vector<Block>& blocks) {
  fs::copy(source_folder() / "experiments", box.path("experiments"), fs::copy_options::recursive);
  for (const auto& entry : fs::directory_iterator(source_folder() / "experiments/examples")) {
    if (entry.path().extension() != ".yaml" && entry.is_regular_file()) fs::copy(entry, box.path());
  }
  for (const Block& block : blocks) {
    if (!block.file_name().empty()) box.write(block.file_name(), block.content());
  }
}

// What follows "runner" on a command line.
Words arguments_in(const std::string& line) {
  std::istringstream stream(line);
  Words words;
  for (std::string word; stream >> std::quoted(word);) words.push_back(word);
  return {words.begin() + 1, words.end()};
}

// A run that needs a GPU is checked, and a small one on the CPU is stored in its place.
void follow(const Sandbox& box, Words words) {
  INFO("runner ", join(words, " "));
  if (words[0] == "profile") return;
  if (words[0].ends_with(".yaml") && !has(words, "cpu")) {
    const auto tag = std::ranges::find(words, "--tag");
    Words check = {"check"};
    check.insert(check.end(), words.begin(), tag);
    const Outcome checked = box.runner(check);
    CHECK_MESSAGE(checked.status == 0, checked.err);
    words.erase(words.begin(), tag);
    words.insert(words.begin(),
                 {"experiments/vector_add.yaml", "--device", "cpu", "--set", "sizes={n: 1000}"});
  }
  const Outcome outcome = box.runner(words);
  // Whether one run was slower than another is up to the machine.
  CHECK_MESSAGE(outcome.status <= (words[0] == "compare" ? 1 : 0), outcome.err);
}

TEST_CASE("every whole experiment and kernel file in the manual passes check") {
  if (!toolkit_folder()) return skip("there is no CUDA Toolkit");
  int checked = 0;
  for (const std::string& page : pages()) {
    const std::vector<Block> blocks = blocks_in(page);
    const Sandbox box;
    furnish(box, blocks);
    for (const Block& block : blocks) {
      const bool is_kernel = block.has_key("buffers") && block.has_key("variants");
      if (!is_kernel && !block.has_key("kernel")) continue;
      box.write("shown.kernel.yaml", block.content());
      box.write("shown.yaml", is_kernel ? "kernel: shown.kernel.yaml\n" : block.content());
      const Outcome outcome = box.runner({"check", "shown.yaml"});
      CHECK_MESSAGE(outcome.status == 0, page, ":\n", block.content(), outcome.err);
      ++checked;
    }
  }
  CHECK(checked >= 5);
}

TEST_CASE("the commands of the tutorial and of the command reference work in their order") {
  if (!toolkit_folder()) return skip("there is no CUDA Toolkit");
  for (const char* page : {"docs/tutorial.md", "docs/commands.md"}) {
    const std::vector<Block> blocks = blocks_in(page);
    const Sandbox box;
    furnish(box, blocks);
    for (const Block& block : blocks) {
      for (const std::string& line : block.lines) {
        if (block.language == "sh" && line.starts_with("runner ")) follow(box, arguments_in(line));
      }
    }
    CHECK(box.value("SELECT count(*) >= 2 FROM runs WHERE status = 'complete'") == "1");
  }
}

}  // namespace
}  // namespace runner::test
