// Files go in and out one chunk at a time, so their size is bounded by neither memory nor SQLite's blobs.
#include <zstd.h>

#include <fstream>

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/process.h"
#include "store/sql.h"
#include "store/store.h"
#include "store/tables.h"

namespace runner {
namespace {

constexpr size_t kChunkBytes = size_t{1} << 20;

std::string compress(std::string_view plain) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string packed(ZSTD_compressBound(plain.size()), '\0');
  const size_t size = ZSTD_compress2(context.get(), packed.data(), packed.size(), plain.data(), plain.size());
  if (ZSTD_isError(size) != 0) throw MachineError(text("cannot compress: {}", ZSTD_getErrorName(size)));
  packed.resize(size);
  return packed;
}

void store_chunk(Database& database, const std::string& hash, int64_t part, std::string_view packed) {
  throw_if_interrupted();
  sql::Statement& insert =
      sql::with(database, "INSERT INTO chunks (hash, part, zstd) VALUES (?, ?, ?)", hash, part);
  insert.bind(3, packed.data(), static_cast<int>(packed.size()));
  insert.exec();
}

bool has_content(Database& database, const std::string& hash) {
  return sql::value<int>(database, "SELECT 1 FROM contents WHERE hash = ?", hash).has_value();
}

void add_content(Database& database, const std::string& hash, size_t size) {
  sql::with(database, "INSERT INTO contents (hash, size) VALUES (?, ?)", hash, size).exec();
}

bool has_file(Database& database, RunId run, const std::string& name) {
  return sql::value<int>(database, "SELECT 1 FROM files WHERE run_id = ? AND name = ?", run, name)
      .has_value();
}

void add_file(Database& database, RunId run, const std::string& name, const std::string& hash) {
  sql::with(database, "INSERT INTO files (run_id, name, hash) VALUES (?, ?, ?)", run, name, hash).exec();
}

InputError damaged(const Database& database, const fs::path& name) {
  return InputError(text("the copy of {} in {} is damaged", name.string(), database.path().string()));
}

// Checks each chunk's own checksum, and that none is missing. Gives the content's size.
size_t visit_chunks(Database& database, const std::string& hash, const fs::path& name,
                    const std::function<void(std::string_view packed, std::string_view plain)>& visit) {
  size_t total = 0;
  database.read([&] {
    std::string plain(kChunkBytes, '\0');
    sql::Statement& chunks =
        sql::with(database, "SELECT zstd FROM chunks WHERE hash = ? ORDER BY part", hash);
    while (chunks.executeStep()) {
      throw_if_interrupted();
      const std::string packed = chunks.getColumn(0).getString();
      const size_t size = ZSTD_decompress(plain.data(), plain.size(), packed.data(), packed.size());
      if (ZSTD_isError(size) != 0) throw damaged(database, name);
      visit(packed, {plain.data(), size});
      total += size;
    }
    if (sql::value<size_t>(database, "SELECT size FROM contents WHERE hash = ?", hash) != total) {
      throw damaged(database, name);
    }
  });
  return total;
}

std::string store_content(Database& database, const fs::path& path) {
  std::string hash = hash_file(path);
  if (has_content(database, hash)) return hash;

  std::string pending;
  int64_t parts = 0;
  size_t size = 0;
  read_pieces(path, [&](std::string_view piece) {
    size += piece.size();
    pending += piece;
    if (pending.size() < kChunkBytes) return;
    store_chunk(database, hash, parts++, compress(std::string_view(pending).substr(0, kChunkBytes)));
    pending.erase(0, kChunkBytes);
  });
  if (!pending.empty()) store_chunk(database, hash, parts, compress(pending));
  // A wrong content under this hash would spoil every later run with the same file.
  if (hash_file(path) != hash) {
    throw InputError(text("{} changed while it was being archived", path.string()),
                     "run again once it is written");
  }
  add_content(database, hash, size);
  return hash;
}

fs::path place_within(const fs::path& folder, const fs::path& name) {
  const fs::path root = fs::weakly_canonical(fs::absolute(folder));
  fs::path place = fs::weakly_canonical(root / name.lexically_normal().relative_path());
  const fs::path within = place.lexically_relative(root);
  if (within.empty() || within == "." || *within.begin() == ".." || !place.has_filename() ||
      name.native().contains('\0')) {
    throw InputError(
        text("the archived name '{}' is not that of a file within {}", name.string(), folder.string()));
  }
  return place;
}

}  // namespace

void archive_files(Database& database, RunId run, const FilesToArchive& files) {
  database.write([&] {
    for (const auto& [name, path] : files) {
      if (!has_file(database, run, name)) add_file(database, run, name, store_content(database, path));
    }
  });
}

void copy_archive(Database& source, RunId from, Database& target, RunId to) {
  target.write([&] {
    for (const auto& file : archived_hashes(source, from)) {
      const std::string& hash = file.second;
      if (has_file(target, to, file.first)) continue;
      add_file(target, to, file.first, hash);
      if (has_content(target, hash)) continue;
      int64_t parts = 0;
      const size_t size =
          visit_chunks(source, hash, file.first, [&](std::string_view packed, std::string_view) {
            target.write([&] { store_chunk(target, hash, parts++, packed); });
          });
      add_content(target, hash, size);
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
  const fs::path draft = beside.path() / "new";
  std::ofstream out(draft, std::ios::binary);
  visit_chunks(database, hash, name, [&](std::string_view, std::string_view plain) { out << plain; });
  out.close();
  if (!out) throw system_failure("cannot write " + place.string());
  if (hash_file(draft) != hash) throw damaged(database, name);
  fs::rename(draft, place);
}

void unpack_archive(Database& database, RunId run, const fs::path& folder) {
  database.read([&] {
    for (const auto& [name, hash] : archived_hashes(database, run)) unpack_file(database, hash, folder, name);
  });
}

}  // namespace runner
