#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>
#include <utility>

namespace runner {

namespace fs = std::filesystem;

// Throws InputError where the file cannot be read.
std::string read_file(const fs::path& path);

// Hands the file over piece by piece, so that memory does not grow with it.
void read_pieces(const fs::path& path, const std::function<void(std::string_view)>& take);

// Readers see the old file or the whole new one. Makes missing folders; throws MachineError.
void replace_file(const fs::path& path, const std::function<void(std::ostream&)>& write);
void replace_file(const fs::path& path, std::string_view content);

// $RUNNER_CACHE, or "runner" in the user's cache folder. It can be deleted between runs.
fs::path cache_folder();

// A new private folder, removed with its contents.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const fs::path& parent = fs::temp_directory_path());
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  ~Descriptor();
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }

  int get() const { return number_; }

 private:
  int number_;
};

}  // namespace runner
