#include "store/query.h"

#include <SQLiteCpp/Database.h>
#include <sqlite3.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/process.h"
#include "base/text.h"

namespace runner {
namespace {

using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

// Refuses what sqlite3_stmt_readonly lets through. Some pragmas act as soon as they are compiled.
int authorize(void*, int action, const char* name, const char* argument, const char*, const char*) {
  static constexpr std::array kReports = {
      "table_info",      "table_xinfo", "table_list",    "index_list",       "index_info",
      "integrity_check", "quick_check", "function_list", "foreign_key_list", "foreign_key_check"};
  static constexpr std::array kSettings = {"user_version", "application_id", "page_count", "page_size",
                                           "journal_mode"};
  const auto named = [&](const char* allowed) { return sqlite3_stricmp(allowed, name) == 0; };
  switch (action) {
    case SQLITE_PRAGMA:
      return std::ranges::any_of(kReports, named) ||
                     (argument == nullptr && std::ranges::any_of(kSettings, named))
                 ? SQLITE_OK
                 : SQLITE_DENY;
    case SQLITE_ATTACH:
    case SQLITE_DETACH:
    case SQLITE_TRANSACTION:
    case SQLITE_SAVEPOINT:
      return SQLITE_DENY;
    default:
      return SQLITE_OK;
  }
}

class ReadOnly {
 public:
  explicit ReadOnly(SQLite::Database& connection) : connection_(connection) {
    connection_.exec("PRAGMA query_only = ON");
    for (const int feature : {SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER}) {
      sqlite3_db_config(connection_.getHandle(), feature, 0, nullptr);
    }
    sqlite3_set_authorizer(connection_.getHandle(), authorize, nullptr);
  }
  ~ReadOnly() {
    sqlite3_set_authorizer(connection_.getHandle(), nullptr, nullptr);
    connection_.tryExec("PRAGMA query_only = OFF");
  }
  ReadOnly(const ReadOnly&) = delete;
  ReadOnly& operator=(const ReadOnly&) = delete;

 private:
  SQLite::Database& connection_;
};

InputError not_read_only() {
  return InputError("query is read-only, and this statement does more than read",
                    "to change the database, use the sqlite3 shell");
}

[[noreturn]] void fail(sqlite3* connection, const std::string& sql) {
  const int code = sqlite3_errcode(connection);
  const std::string problem = sqlite3_errmsg(connection);
  if (code == SQLITE_AUTH || code == SQLITE_READONLY || problem.starts_with("cannot modify"))
    throw not_read_only();
  if (code != SQLITE_ERROR && code != SQLITE_TOOBIG && code != SQLITE_MISMATCH)
    throw SQLite::Exception(connection, code);
  Location at;
  if (const int offset = sqlite3_error_offset(connection); offset >= 0) {
    const std::vector<std::string> lines = split(std::string_view(sql).substr(0, offset), '\n');
    at = {std::make_shared<SourceText>(SourceText{"SQL", sql}), std::ssize(lines),
          std::ssize(lines.back()) + 1};
  }
  throw InputError(
      at, problem,
      "the tables are runs, results, samples and best; PRAGMA table_info(results) lists columns");
}

Statement compile(sqlite3* connection, const std::string& sql) {
  sqlite3_stmt* compiled = nullptr;
  const char* rest = nullptr;
  if (sqlite3_prepare_v2(connection, sql.c_str(), -1, &compiled, &rest) != SQLITE_OK) fail(connection, sql);
  Statement statement(compiled, sqlite3_finalize);
  if (!statement) throw InputError("the query is empty", "try: runner query 'SELECT * FROM best'");
  if (sqlite3_stmt_readonly(compiled) == 0) throw not_read_only();

  const int status = sqlite3_prepare_v2(connection, rest, -1, &compiled, nullptr);
  if (Statement(compiled, sqlite3_finalize) || status != SQLITE_OK) {
    throw InputError("query takes one statement", "remove what follows the first semicolon");
  }
  return statement;
}

SqlValue value_at(sqlite3_stmt* statement, int column) {
  const int type = sqlite3_column_type(statement, column);
  if (type == SQLITE_NULL) return {};
  if (type == SQLITE_INTEGER) return static_cast<int64_t>(sqlite3_column_int64(statement, column));
  if (type == SQLITE_FLOAT) return sqlite3_column_double(statement, column);
  const auto* first = static_cast<const unsigned char*>(sqlite3_column_blob(statement, column));
  const std::span bytes(first, sqlite3_column_bytes(statement, column));
  if (type == SQLITE_TEXT) return std::string(bytes.begin(), bytes.end());
  return text("{:02x}", fmt::join(bytes, ""));
}

}  // namespace

void run_query(Database& database, const std::string& sql, const RowSink& sink) {
  database.read([&] {
    const ReadOnly guard(database.connection());
    sqlite3* connection = database.connection().getHandle();
    const Statement statement = compile(connection, sql);
    const auto step = [&] {
      const int status = sqlite3_step(statement.get());
      if (status != SQLITE_ROW && status != SQLITE_DONE) fail(connection, sql);
      return status == SQLITE_ROW;
    };

    bool more = step();  // before any output, since most errors show here
    const int columns = sqlite3_column_count(statement.get());
    std::vector<std::string> names(columns);
    for (int i = 0; i < columns; ++i) names[i] = sqlite3_column_name(statement.get(), i);
    sink.start(names);
    for (std::vector<SqlValue> row(columns); more; more = step()) {
      throw_if_interrupted();
      for (int i = 0; i < columns; ++i) row[i] = value_at(statement.get(), i);
      sink.row(row);
    }
  });
}

}  // namespace runner
