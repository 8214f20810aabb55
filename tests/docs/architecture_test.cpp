#include <algorithm>

#include "support/support.h"

namespace runner::test {

TEST_CASE("each folder includes only those above it in the architecture's table") {
  std::vector<std::string> above;
  for (const std::string& row : split(read_file(source_folder() / "docs/architecture.md"), '\n')) {
    if (!row.starts_with("| `")) continue;
    const fs::path folder = source_folder() / "runner" / split(row, '`').at(1);
    if (!fs::is_directory(folder)) continue;
    above.push_back(folder.filename());
    for (const auto& file : fs::recursive_directory_iterator(folder)) {
      if (file.path().extension() != ".h" && file.path().extension() != ".cpp") continue;
      for (const std::string& line : split(read_file(file), '\n')) {
        if (line.starts_with("#include \""))
          CHECK_MESSAGE(std::ranges::contains(above, split(split(line, '"').at(1), '/').at(0)), file.path(),
                        ": ", line);
      }
    }
  }
  CHECK(std::ssize(above) == std::ranges::count_if(fs::directory_iterator(source_folder() / "runner"),
                                                   [](const auto& entry) { return entry.is_directory(); }));
}

}  // namespace runner::test
