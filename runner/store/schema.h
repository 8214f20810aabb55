// Which files are ours, and how an older one is brought up to date.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace SQLite {
class Database;
}

namespace runner {

// Step N is the SQL that turns version N into version N + 1. An empty file is version 0.
using Schema = std::vector<std::string_view>;
Schema current_schema();

// Refuses a foreign or newer file from its first bytes. Opening it with SQLite could already change it, by
// replaying a journal.
void check_header(int descriptor, const std::filesystem::path& path, const Schema& schema);

// Refuses a newer one.
size_t version_of(SQLite::Database& connection, const std::filesystem::path& path, const Schema& schema);

// Runs the steps from `version` on, within the caller's transaction.
void migrate(SQLite::Database& connection, size_t version, const Schema& schema);

}  // namespace runner
