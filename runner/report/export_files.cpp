#include <algorithm>

#include "base/embedded.h"
#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/log.h"
#include "base/text.h"
#include "report/exports.h"
#include "store/store.h"

namespace runner {
namespace {

using Hashes = std::map<std::string, std::string>;

// The deepest folder that holds all of the user's files.
fs::path common_folder(const Hashes& hashes) {
  std::optional<fs::path> common;
  for (const auto& [name, hash] : hashes) {
    if (!name.starts_with('/')) continue;
    const fs::path folder = fs::path(name).lexically_normal().parent_path();
    if (!common) common = folder;
    while (common->has_relative_path() && *folder.lexically_relative(*common).begin() == "..") {
      common = common->parent_path();
    }
  }
  return common.value_or("/");
}

bool is_still_built_in(const std::string& name, const std::string& hash) {
  return std::ranges::any_of(embedded_files(), [&](const EmbeddedFile& file) {
    return file.name == name && hash_text(file.content) == hash;
  });
}

}  // namespace

fs::path export_files(Database& database, const RunRecord& run, const fs::path& folder) {
  const Hashes hashes = archived_hashes(database, run.id);
  const fs::path common = common_folder(hashes);
  const auto place_of = [&](const fs::path& name) {
    return name.is_absolute() ? name.lexically_normal().lexically_relative(common) : "builtin" / name;
  };
  if (fs::exists(folder) && !fs::is_directory(folder))
    throw InputError(text("{} is not a folder", folder.string()));
  for (const auto& [name, hash] : hashes) {
    const fs::path place = folder / place_of(name);
    if (fs::exists(place) && (!fs::is_regular_file(place) || hash_file(place) != hash)) {
      throw InputError(text("{} is there already, and differs", place.string()), "choose a new folder");
    }
  }

  fs::create_directories(folder);
  bool outdated = false;
  for (const auto& [name, hash] : hashes) {
    unpack_file(database, hash, folder, place_of(name));
    outdated |= !name.starts_with('/') && !is_still_built_in(name, hash);
  }
  if (outdated) {
    log::warn(
        text("the built-in kernel has changed since; for the old one, point the experiment's 'kernel' at {}",
             (folder / "builtin/kernels" / run.kernel).string()));
  }
  return folder / place_of(run.experiment_file);
}

}  // namespace runner
