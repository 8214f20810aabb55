// Files go in and out one chunk at a time, so their size is bounded by neither memory nor SQLite's blobs.
#include <zstd.h>

#include <fstream>

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/process.h"
#include "store/sql.h"
#include "store/store.h"

namespace runner {
namespace {

constexpr size_t kChunkBytes = size_t{1} << 20;

void store_chunk(Database& database, const std::string& hash, int64_t part, std::string_view plain) {
  std::string packed(ZSTD_compressBound(plain.size()), '\0');
  const size_t size =
      ZSTD_compress(packed.data(), packed.size(), plain.data(), plain.size(), ZSTD_CLEVEL_DEFAULT);
  if (ZSTD_isError(size) != 0) throw MachineError(text("cannot compress: {}", ZSTD_getErrorName(size)));
  sql::Statement& insert =
      sql::with(database, "INSERT INTO chunks (hash, part, zstd) VALUES (?, ?, ?)", hash, part);
  insert.bind(3, packed.data(), static_cast<int>(size));
  insert.exec();
}

std::string store_content(Database& database, const fs::path& path) {
  std::string hash = hash_file(path);
  if (sql::value<int>(database, "SELECT 1 FROM contents WHERE hash = ?", hash)) return hash;

  std::string pending;
  int64_t parts = 0;
  size_t size = 0;
  read_pieces(path, [&](std::string_view piece) {
    size += piece.size();
    pending += piece;
    if (pending.size() < kChunkBytes) return;
    throw_if_interrupted();
    store_chunk(database, hash, parts++, std::string_view(pending).substr(0, kChunkBytes));
    pending.erase(0, kChunkBytes);
  });
  if (!pending.empty()) store_chunk(database, hash, parts, pending);
  // A wrong content under this hash would spoil every later run with the same file.
  if (hash_file(path) != hash) {
    throw InputError(text("{} changed while it was being archived", path.string()),
                     "run again once it is written");
  }
  sql::with(database, "INSERT INTO contents (hash, size) VALUES (?, ?)", hash, size).exec();
  return hash;
}

// False where the content is damaged.
bool restore_content(Database& database, const std::string& hash, const fs::path& path) {
  std::ofstream out(path, std::ios::binary);
  std::string plain(kChunkBytes, '\0');
  sql::Statement& chunks = sql::with(database, "SELECT zstd FROM chunks WHERE hash = ? ORDER BY part", hash);
  while (out && chunks.executeStep()) {
    throw_if_interrupted();
    const SQLite::Column packed = chunks.getColumn(0);
    const size_t size = ZSTD_decompress(plain.data(), plain.size(), packed.getBlob(), packed.getBytes());
    if (ZSTD_isError(size) != 0) return false;
    out.write(plain.data(), static_cast<std::streamsize>(size));
  }
  out.close();
  if (!out) throw system_failure("cannot unpack into " + path.parent_path().parent_path().string());
  return hash_file(path) == hash;
}

fs::path place_within(const fs::path& folder, const fs::path& name) {
  const fs::path root = fs::weakly_canonical(fs::absolute(folder));
  fs::path place = fs::weakly_canonical(root / name.lexically_normal().relative_path());
  const fs::path within = place.lexically_relative(root);
  if (within.empty() || within == "." || *within.begin() == ".." || !place.has_filename() ||
      name.native().find('\0') != std::string::npos) {
    throw InputError(
        text("the archived name '{}' is not that of a file within {}", name.string(), folder.string()));
  }
  return place;
}

}  // namespace

void archive_files(Database& database, RunId run, const FilesToArchive& files) {
  database.write([&] {
    for (const auto& [name, path] : files) {
      if (sql::value<int>(database, "SELECT 1 FROM files WHERE run_id = ? AND name = ?", run, name)) continue;
      const std::string hash = store_content(database, path);
      sql::with(database, "INSERT INTO files (run_id, name, hash) VALUES (?, ?, ?)", run, name, hash).exec();
    }
  });
}

std::map<std::string, std::string> archived_hashes(Database& database, RunId run) {
  std::map<std::string, std::string> hashes;
  database.read([&] {
    sql::Statement& rows = sql::with(database, "SELECT name, hash FROM files WHERE run_id = ?", run);
    while (rows.executeStep()) hashes[rows.getColumn(0).getString()] = rows.getColumn(1).getString();
  });
  return hashes;
}

void unpack_file(Database& database, const std::string& hash, const fs::path& folder, const fs::path& name) {
  const fs::path place = place_within(folder, name);
  const TemporaryFolder beside(place.parent_path());
  database.read([&] {
    if (restore_content(database, hash, beside.path() / "new")) return;
    throw InputError(text("the copy of {} in {} is damaged", name.string(), database.path().string()));
  });
  fs::rename(beside.path() / "new", place);
}

void unpack_archive(Database& database, RunId run, const fs::path& folder) {
  database.read([&] {
    for (const auto& [name, hash] : archived_hashes(database, run)) unpack_file(database, hash, folder, name);
  });
}

}  // namespace runner
