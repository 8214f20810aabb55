// Typed values into and out of statements. For store/ alone.
#pragma once

#include <SQLiteCpp/SQLiteCpp.h>

#include <concepts>
#include <optional>
#include <string>

#include "base/text.h"
#include "store/database.h"

namespace runner::sql {

using SQLite::Statement;

inline void bind(Statement& statement, int index, const std::string& value) { statement.bind(index, value); }
inline void bind(Statement& statement, int index, double value) { statement.bind(index, value); }
void bind(Statement& statement, int index, std::integral auto value) {
  statement.bind(index, static_cast<int64_t>(value));
}
template <class T>
void bind(Statement& statement, int index, const std::optional<T>& value) {
  value ? sql::bind(statement, index, *value) : statement.bind(index);
}

inline void take(const SQLite::Column& column, std::string& value) { value = column.getString(); }
inline void take(const SQLite::Column& column, double& value) { value = column.getDouble(); }
template <std::integral T>
void take(const SQLite::Column& column, T& value) {
  value = static_cast<T>(column.getInt64());
}
template <class T>
void take(const SQLite::Column& column, std::optional<T>& value) {
  column.isNull() ? value.reset() : take(column, value.emplace());
}

// The statement with `values` bound, ready to step.
template <class... Values>
Statement& with(Database& database, std::string_view sql, const Values&... values) {
  Statement& statement = database.prepared(sql);
  [[maybe_unused]] int index = 0;
  (sql::bind(statement, ++index, values), ...);
  return statement;
}

// The first column of the first row, unless there is none or it is NULL.
template <class T, class... Values>
std::optional<T> value(Database& database, std::string_view sql, const Values&... values) {
  Statement& statement = with(database, sql, values...);
  std::optional<T> found;
  if (statement.executeStep()) take(statement.getColumn(0), found);
  statement.reset();
  return found;
}

// `part`, `count` times with commas between.
inline std::string repeated(const std::string& part, size_t count) {
  return join(std::vector<std::string>(count, part), ", ");
}

// A Row lists its columns once, in `void columns(auto&& visit)`, which calls visit(name, member) for each.
template <class Row>
std::vector<std::string> names() {
  std::vector<std::string> found;
  Row().columns([&](const char* name, auto&) { found.emplace_back(name); });
  return found;
}

template <class Row>
std::string name_list() {
  return join(names<Row>(), ", ");
}

template <class Row>
std::string placeholders() {
  return repeated("?", names<Row>().size());
}

// Binds the parameters that follow the first `bound`.
Statement& bind_row(Statement& statement, int bound, auto& row) {
  row.columns([&](const char*, const auto& member) { sql::bind(statement, ++bound, member); });
  return statement;
}

template <class Row>
Row take_row(const Statement& statement, int first) {
  Row row;
  row.columns([&](const char*, auto& member) { take(statement.getColumn(first++), member); });
  return row;
}

}  // namespace runner::sql
