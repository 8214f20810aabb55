#include "base/files.h"

#include <fcntl.h>
#include <pwd.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace runner {

std::string read_file(const fs::path& path) {
  std::string content;
  read_pieces(path, [&](std::string_view piece) { content += piece; });
  return content;
}

void read_pieces(const fs::path& path, const std::function<void(std::string_view)>& take) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::vector<char> piece(size_t{1} << 16);
  while (true) {
    const ssize_t size = file.get() < 0 ? -1 : ::read(file.get(), piece.data(), piece.size());
    if (size < 0) throw InputError(text("cannot read {}: {}", path.string(), std::strerror(errno)));
    if (size == 0) return;
    take({piece.data(), static_cast<size_t>(size)});
  }
}

void replace_file(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  const auto write_to = [&](const fs::path& target) {
    std::ofstream out(target, std::ios::binary);
    if (out) write(out);
    out.close();
    if (!out) throw system_failure("cannot write " + path.string());
  };
  // Renaming over /dev/stdout or a pipe would replace it.
  if (fs::is_other(path)) return write_to(path);
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  const TemporaryFolder beside(target.parent_path());
  write_to(beside.path() / "new");
  fs::rename(beside.path() / "new", target);
}

void replace_file(const fs::path& path, std::string_view content) {
  replace_file(path, [&](std::ostream& out) { out << content; });
}

fs::path cache_folder() {
  for (const auto& [variable, below] :
       {std::pair{"RUNNER_CACHE", "."}, {"XDG_CACHE_HOME", "runner"}, {"HOME", ".cache/runner"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return fs::weakly_canonical(fs::absolute(value) / below);
  }
  if (const passwd* user = ::getpwuid(::getuid()))
    return fs::weakly_canonical(user->pw_dir) / ".cache/runner";
  throw MachineError("there is no folder for the compile cache: set HOME or RUNNER_CACHE");
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  fs::create_directories(parent);
  std::string pattern = (fs::absolute(parent) / ".runner-XXXXXX").string();
  if (::mkdtemp(pattern.data()) == nullptr) throw system_failure("cannot write in " + parent.string());
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

}  // namespace runner
