#include "store/schema.h"

#include <SQLiteCpp/Database.h>
#include <endian.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/embedded.h"
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace runner {
namespace {

constexpr uint32_t kApplicationId = 0x524E4E52;  // "RNNR"

void refuse_newer(size_t version, const fs::path& path, const Schema& schema) {
  if (version <= schema.size()) return;
  throw InputError(text("{} is from a newer runner: its format is version {}, and this one knows up to {}",
                        path.string(), version, schema.size()),
                   "upgrade runner, or choose another file with --db");
}

}  // namespace

Schema current_schema() {
  Schema schema;
  const auto files = embedded_files();
  while (true) {
    const auto step =
        std::ranges::find(files, text("schema/v{}.sql", schema.size() + 1), &EmbeddedFile::name);
    if (step == files.end()) return schema;
    schema.push_back(step->content);
  }
}

void check_header(int descriptor, const fs::path& path, const Schema& schema) {
  constexpr size_t kVersionWord = 15;
  constexpr size_t kApplicationWord = 17;
  std::array<uint32_t, 25> header{};
  const ssize_t size = ::pread(descriptor, header.data(), sizeof header, 0);
  if (size < 0) throw system_failure("cannot read " + path.string());
  if (size == 0) return;
  if (be32toh(header[kApplicationWord]) != kApplicationId) {
    throw InputError(text("{} is not a runner database", path.string()), "check the file's name");
  }
  refuse_newer(be32toh(header[kVersionWord]), path, schema);
}

size_t version_of(SQLite::Database& connection, const fs::path& path, const Schema& schema) {
  const size_t version = connection.execAndGet("PRAGMA user_version").getUInt();
  refuse_newer(version, path, schema);
  return version;
}

void migrate(SQLite::Database& connection, size_t version, const Schema& schema) {
  if (version == schema.size()) return;
  for (; version < schema.size(); ++version) connection.exec(std::string(schema[version]));
  connection.exec(text("PRAGMA application_id = {}; PRAGMA user_version = {}", kApplicationId, version));
}

}  // namespace runner
