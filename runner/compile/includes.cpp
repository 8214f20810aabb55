#include "compile/includes.h"

#include "base/library.h"
#include "base/text.h"

namespace runner {
namespace {

void follow(const fs::path& file, const std::vector<fs::path>& search, std::set<fs::path>& found) {
  if (!found.insert(file).second) return;
  for (const std::string& line : split(read_file(file), '\n')) {
    const size_t hash = line.find('#');
    if (hash == std::string::npos || !trim(std::string_view(line).substr(hash + 1)).starts_with("include"))
      continue;
    const size_t open = line.find_first_of("\"<", hash);
    const size_t close = open == std::string::npos ? open : line.find_first_of("\">", open + 1);
    if (close == std::string::npos) continue;

    std::vector<fs::path> folders = search;
    if (line[open] == '"') folders.insert(folders.begin(), file.parent_path());
    for (const fs::path& folder : folders) {
      const fs::path header = (folder / line.substr(open + 1, close - open - 1)).lexically_normal();
      std::error_code absent;
      if (!fs::is_regular_file(header, absent)) continue;
      if (!is_system_header(header)) follow(header, search, found);
      break;
    }
  }
}

}  // namespace

std::set<fs::path> files_included_by(const fs::path& source, const std::vector<std::string>& options) {
  std::vector<fs::path> search;
  for (const std::string& option : options) {
    if (option.starts_with("-I")) search.emplace_back(option.substr(2));
  }
  std::set<fs::path> found;
  follow(source, search, found);
  for (size_t i = 1; i < options.size(); ++i) {
    if (options[i - 1] == "-include" && fs::is_regular_file(options[i])) follow(options[i], search, found);
  }
  return found;
}

bool is_system_header(const fs::path& header) {
  static const std::string toolkit = toolkit_folder().value_or("/usr/local/cuda");
  const std::vector<std::string> folders = {
      "/usr/include/",       "/usr/lib/",           "/usr/lib64/",    "/usr/local/include/",
      toolkit + "/include/", toolkit + "/targets/", toolkit + "/lib/"};
  const std::string path = header;
  return contains(path, "/lib/gcc/") || contains(path, "/include/c++/") ||
         contains(path, "/sysroot/usr/include/") ||
         std::ranges::any_of(folders, [&](const std::string& folder) { return path.starts_with(folder); });
}

}  // namespace runner
