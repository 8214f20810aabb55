#include "compile/includes.h"

#include "base/library.h"
#include "base/text.h"

namespace runner {
namespace {

void follow(const fs::path& file, const std::vector<std::string>& search, std::set<fs::path>& found) {
  if (!found.insert(file).second) return;
  for (const std::string& line : split(read_file(file), '\n')) {
    const size_t hash = line.find('#');
    if (hash == std::string::npos || !trim(std::string_view(line).substr(hash + 1)).starts_with("include"))
      continue;
    const size_t open = line.find_first_of("\"<", hash);
    const size_t close = open == std::string::npos ? open : line.find_first_of("\">", open + 1);
    if (close == std::string::npos) continue;

    std::vector<fs::path> folders(search.begin(), search.end());
    if (line[open] == '"') folders.insert(folders.begin(), file.parent_path());
    for (const fs::path& folder : folders) {
      const fs::path header = (folder / line.substr(open + 1, close - open - 1)).lexically_normal();
      std::error_code absent;
      if (!fs::is_regular_file(header, absent)) continue;
      if (!is_system_path(header)) follow(header, search, found);
      break;
    }
  }
}

std::vector<std::string> values_after(std::string_view flag, const std::vector<std::string>& options) {
  std::vector<std::string> values;
  for (const std::string& option : options) {
    if (option.starts_with(flag)) values.push_back(option.substr(flag.size()));
  }
  return values;
}

bool is_spelt_as_system(const fs::path& path) {
  static const std::string toolkit = toolkit_folder().value_or("/usr/local/cuda");
  static const std::vector<std::string> folders = {
      "/usr/include/",       "/usr/lib/",       "/usr/lib64/",
      "/usr/local/include/", "/usr/local/lib/", toolkit + "/include/",
      toolkit + "/targets/", toolkit + "/lib/", toolkit + "/lib64/"};
  const std::string spelt = path.string() + "/";
  return spelt.contains("/lib/gcc/") || spelt.contains("/include/c++/") ||
         spelt.contains("/sysroot/usr/include/") ||
         std::ranges::any_of(folders, [&](const std::string& folder) { return spelt.starts_with(folder); });
}

}  // namespace

std::set<fs::path> files_included_by(const fs::path& source, const std::vector<std::string>& options) {
  const std::vector<std::string> search = values_after("-I", options);
  std::set<fs::path> found;
  follow(source, search, found);
  for (size_t i = 1; i < options.size(); ++i) {
    if (options[i - 1] == "-include" && fs::is_regular_file(options[i])) follow(options[i], search, found);
  }
  return found;
}

std::set<fs::path> files_linked_by(const std::vector<std::string>& options,
                                   std::vector<std::string> libraries) {
  std::ranges::copy(values_after("-l", options), std::back_inserter(libraries));
  std::set<fs::path> found;
  for (const std::string& folder : values_after("-L", options)) {
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(folder, absent)) {
      // A shared library is linked as libm.so, and loaded as libm.so.6.
      const std::string name = entry.path().filename();
      const auto is_linked = [&](const std::string& library) {
        return name == text("lib{}.a", library) ||
               ((name + ".").starts_with(text("lib{}.so.", library)) && !is_system_path(entry));
      };
      if (std::ranges::any_of(libraries, is_linked) && entry.is_regular_file(absent)) found.insert(entry);
    }
  }
  return found;
}

bool is_system_path(const fs::path& path) {
  std::error_code unreadable;
  return is_spelt_as_system(path) || is_spelt_as_system(fs::weakly_canonical(path, unreadable));
}

}  // namespace runner
