#include "compile/cache.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/log.h"
#include "base/text.h"
#include "compile/compilers.h"
#include "compile/includes.h"
#include "compile/probe.h"
#include "compile/wire.h"

namespace runner {
namespace {

constexpr size_t kChecksumSize = 32;
// Part of every key. Change it with Artifact's members or the compilers' fixed options.
constexpr std::string_view kLayout = "1";

}  // namespace

fs::path CompileCache::entry_of(const Unit& unit) {
  // The paths that the includes lead to now: a new header may hide the one that was compiled.
  std::string key = text("{}{}{}", kLayout, to_wire(unit), wrapper_source(unit));
  std::set<fs::path> files = files_included_by(unit.source, unit.options);
  files.merge(files_linked_by(unit.options, unit.libraries));
  for (const fs::path& file : files) key += file.string() + current_hash(file);
  const std::lock_guard lock(mutex_);
  if (!toolchains_.contains(unit.kind)) toolchains_.emplace(unit.kind, toolchain_identity(unit.kind));
  return folder_ / hash_text(key + toolchains_.at(unit.kind));
}

std::string CompileCache::current_hash(const std::string& path) {
  const std::lock_guard lock(mutex_);
  if (!hashes_.contains(path)) hashes_.emplace(path, fs::is_regular_file(path) ? hash_file(path) : "");
  return hashes_.at(path);
}

std::optional<Artifact> CompileCache::find(const Unit& unit) {
  const fs::path entry = entry_of(unit);
  std::string content;
  try {
    content = read_file(entry);
  } catch (const InputError&) {
    return std::nullopt;
  }
  if (content.size() < kChecksumSize ||
      !content.starts_with(hash_text(std::string_view(content).substr(kChecksumSize)))) {
    return std::nullopt;
  }
  auto artifact = from_wire<Artifact>(content.substr(kChecksumSize));
  for (const auto& [path, hash] : artifact.dependencies) {
    if (current_hash(path) != hash) return std::nullopt;
  }
  std::error_code trimmed_meanwhile;
  fs::last_write_time(entry, fs::file_time_type::clock::now(), trimmed_meanwhile);
  return artifact;
}

void CompileCache::keep(const Unit& unit, const Artifact& artifact) {
  const std::string content = to_wire(artifact);
  try {
    replace_file(entry_of(unit), hash_text(content) + content);
  } catch (const std::runtime_error& error) {
    log::debug(text("not cached: {}", error.what()));
  }
}

void CompileCache::trim(uintmax_t most_bytes) const {
  std::vector<std::tuple<fs::file_time_type, uintmax_t, fs::path>> entries;
  std::error_code gone;  // another run may be trimming too
  for (const auto& entry : fs::directory_iterator(folder_, gone)) {
    const uintmax_t size = entry.file_size(gone);
    if (!gone) entries.emplace_back(entry.last_write_time(gone), size, entry.path());
  }
  std::ranges::sort(entries, std::greater());
  uintmax_t total = 0;
  for (const auto& [used, size, path] : entries) {
    total += size;
    if (total > most_bytes) fs::remove(path, gone);
  }
}

}  // namespace runner
