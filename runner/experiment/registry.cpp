#include "experiment/registry.h"

#include "experiment/fields.h"

namespace runner {
namespace {

constexpr const char* kKernelFile = "kernel.yaml";

}  // namespace

std::vector<std::string> registered_kernels(const Roots& roots) {
  std::vector<std::string> names;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(roots.builtin / "kernels", absent)) {
    if (fs::exists(entry.path() / kKernelFile)) names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

fs::path find_kernel_file(const Node& name, const Folder& folder) {
  const std::string& typed = scalar_of(name);
  if (typed.ends_with(".cu") || typed.ends_with(".cpp")) {
    throw InputError(name.at, "'kernel' names a kernel file, not a source",
                     text("`runner init {}` writes one", typed));
  }
  if (typed.find_first_of("./") == std::string::npos) {
    index_among(typed, name.at, "kernel", registered_kernels(folder.roots));
    return folder.roots.builtin / "kernels" / typed / kKernelFile;
  }
  Node file = name;
  std::error_code absent;
  if (fs::is_directory(folder.resolve(typed), absent)) file.scalar = fs::path(typed) / kKernelFile;
  return folder.existing_file(file);
}

Kernel load_kernel_file(const fs::path& file, const Roots& roots) {
  roots.named_files->insert(file);
  const fs::path stem = file.filename() == kKernelFile ? file.parent_path().filename() : file.stem();
  return load_kernel(load_document(file, shown_name(roots, file)), {roots, file.parent_path()}, stem);
}

std::string shown_name(const Roots& roots, const fs::path& file) {
  const fs::path name = archive_name(roots, file);
  const fs::path near = name.lexically_relative(fs::current_path());
  return near.empty() || *near.begin() == ".." ? name : near;
}

}  // namespace runner
