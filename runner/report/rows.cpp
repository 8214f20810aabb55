#include "report/rows.h"

#include <set>

#include "base/text.h"
#include "report/json.h"
#include "report/table.h"
#include "store/query.h"

namespace runner {
namespace {

std::string table_cell(const SqlValue& value) {
  return std::visit(Overloaded{[](std::monostate) { return std::string("NULL"); },
                               [](int64_t number) { return std::to_string(number); },
                               [](double number) { return text("{:.9g}", number); },
                               [](const std::string& words) { return words; }},
                    value);
}

// A spreadsheet runs a cell that starts like a formula, even a quoted one; an apostrophe keeps it text.
std::string csv_text(const std::string& words) {
  const bool formula = words.find_first_of("=+-@\t\r") == 0;
  if (!formula && !words.empty() && words.find_first_of(",\"\r\n") == std::string::npos) return words;
  return text("\"{}{}\"", formula ? "'" : "", join(split(words, '"'), "\"\""));
}

std::string csv_cell(const SqlValue& value) {
  return std::visit(Overloaded{[](std::monostate) { return std::string(); },
                               [](const std::string& words) { return csv_text(words); },
                               [](auto number) { return text("{}", number); }},
                    value);
}

void print_csv_row(std::ostream& out, std::span<const SqlValue> row) {
  std::string line;
  for (const SqlValue& value : row) line.append(csv_cell(value)).append(",");
  if (!line.empty()) line.back() = '\n';
  out << line;
}

// A join can give two columns one name, and an object would keep only one of them.
std::vector<std::string> distinct_names(std::vector<std::string> names) {
  std::set<std::string> used;
  for (std::string& name : names) {
    const std::string plain = name;
    for (int copy = 1; !used.insert(name).second; ++copy) name = text("{}:{}", plain, copy);
  }
  return names;
}

}  // namespace

OrderedJson json_row(const std::vector<std::string>& names, std::span<const SqlValue> row) {
  OrderedJson object = OrderedJson::object();
  for (size_t i = 0; i < row.size(); ++i) {
    object[names[i]] = std::visit(Overloaded{[](std::monostate) { return OrderedJson(); },
                                             [](const auto& value) { return OrderedJson(value); }},
                                  row[i]);
  }
  return object;
}

void print_query_table(std::ostream& out, Database& database, const std::string& sql) {
  constexpr size_t kRowsPerPage = 10'000;  // aligned together, under their own headings
  Table table;
  const auto start = [&](const std::vector<std::string>& names) {
    for (const std::string& name : names) table.columns.push_back({name});
  };
  const auto add = [&](std::span<const SqlValue> row) {
    if (table.rows.size() == kRowsPerPage) {
      print_table(out, table);
      table.rows.clear();
    }
    Table::Row& added = table.rows.emplace_back();
    for (size_t i = 0; i < row.size(); ++i) {
      added.cells.push_back(table_cell(row[i]));
      table.columns[i].right |=
          std::holds_alternative<int64_t>(row[i]) || std::holds_alternative<double>(row[i]);
    }
  };
  run_query(database, sql, {start, add});
  print_table(out, table);
}

void print_query_csv(std::ostream& out, Database& database, const std::string& sql) {
  run_query(
      database, sql,
      {[&](const auto& names) { print_csv_row(out, std::vector<SqlValue>(names.begin(), names.end())); },
       [&](std::span<const SqlValue> row) { print_csv_row(out, row); }});
}

void print_query_json(std::ostream& out, Database& database, const std::string& sql) {
  std::vector<std::string> keys;
  JsonArray array(out);
  run_query(database, sql,
            {[&](const auto& names) { keys = distinct_names(names); },
             [&](std::span<const SqlValue> row) { array.add(json_row(keys, row)); }});
  array.close();
  out << '\n';
}

}  // namespace runner
