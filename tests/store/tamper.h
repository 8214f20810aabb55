#pragma once

#include <SQLiteCpp/Database.h>

#include <filesystem>
#include <string>

namespace runner::test {

// Runs SQL behind the store's back, as another program would.
inline void tamper(const std::filesystem::path& path, const std::string& sql) {
  SQLite::Database(path.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, 60'000).exec(sql);
}

}  // namespace runner::test
