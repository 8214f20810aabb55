#include "experiment/paths.h"

#include "base/embedded.h"
#include "base/hash.h"
#include "experiment/fields.h"

namespace runner {

Roots live_roots() {
  std::vector<EmbeddedFile> files;
  std::string contents;
  for (const EmbeddedFile& file : embedded_files()) {
    if (!file.name.starts_with("kernels/") && !file.name.starts_with("runner/d")) continue;
    files.push_back(file);
    contents += text("{}\n{}\n", file.name, hash_text(file.content));
  }
  const fs::path folder = cache_folder() / "builtin" / hash_text(contents);
  for (const EmbeddedFile& file : files) {
    const fs::path path = folder / file.name;
    if (!fs::exists(path) || read_file(path) != file.content) replace_file(path, file.content);
  }
  return {"/", folder};
}

std::string archive_name(const Roots& roots, const fs::path& path) {
  std::string built_in = path.lexically_relative(roots.builtin);
  if (built_in.starts_with("kernels/")) return built_in;
  const fs::path below = path.lexically_relative(roots.user);
  return *below.begin() == ".." ? path : "/" / below;
}

fs::path path_in(const Roots& roots, const std::string& archive_name) {
  const fs::path name = archive_name;
  return name.is_absolute() ? roots.user / name.relative_path() : roots.builtin / name;
}

fs::path Folder::resolve(const std::string& typed) const {
  return (typed.starts_with('/') ? path_in(roots, typed) : path / typed).lexically_normal();
}

fs::path Folder::existing_file(const Node& typed) const {
  fs::path file = resolve(scalar_of(typed));
  std::error_code absent;
  if (fs::is_regular_file(file, absent)) return *roots.named_files->insert(file).first;
  std::vector<std::string> beside;
  for (const auto& entry : fs::directory_iterator(file.parent_path(), absent)) {
    if (entry.is_regular_file(absent)) beside.push_back(entry.path().filename());
  }
  std::ranges::sort(beside);
  throw InputError(typed.at, text("there is no file {}", file.string()),
                   "paths are relative to the file that names them" +
                       (beside.empty() ? "" : "; " + suggest(file.filename().string(), beside)));
}

}  // namespace runner
