#include "experiment/data_files.h"

#include "base/hash.h"

namespace runner {

const Shape& DataFiles::shape(const DataFile& file, Type type) {
  const std::lock_guard lock(mutex_);
  if (!shapes_.contains({file, type})) shapes_.emplace(std::pair(file, type), examine(file, type));
  return shapes_.at({file, type});
}

const std::string& DataFiles::hash(const std::string& path) {
  const std::lock_guard lock(mutex_);
  if (!hashes_.contains(path)) hashes_.emplace(path, hash_file(path));
  return hashes_.at(path);
}

}  // namespace runner
