#pragma once

#include <map>
#include <mutex>
#include <string>

#include "data/formats.h"

namespace runner {

// What planning needs of input files. Each is read once, however many cases use it.
class DataFiles {
 public:
  const Shape& shape(const DataFile& file, Type type);
  const std::string& hash(const std::string& path);

 private:
  std::mutex mutex_;
  std::map<std::pair<DataFile, Type>, Shape> shapes_;
  std::map<std::string, std::string> hashes_;
};

}  // namespace runner
