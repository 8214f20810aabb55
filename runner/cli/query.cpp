#include <iostream>

#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"
#include "report/rows.h"

namespace runner::cli {
namespace {

auto query_formats() {
  return std::map<std::string, decltype(&print_query_table)>{
      {"table", print_query_table}, {"csv", print_query_csv}, {"json", print_query_json}};
}

int query(const Arguments& arguments) {
  Database database(arguments.one("--db"), Database::Mode::kInspect);
  const std::string& typed = arguments.one("SQL");
  const std::string sql = typed == "-" ? std::string(std::istreambuf_iterator<char>(std::cin), {}) : typed;
  query_formats().at(arguments.one("--format"))(std::cout, database, sql);
  return kDone;
}

}  // namespace

Command query_command() {
  return {"query",
          "Runs read-only SQL on the results",
          {{"SQL", "One statement, or - to read it from standard input", Option::Kind::kRequired},
           {"--format", "How to print the rows", Option::Kind::kValue, "table", keys_of(query_formats())}},
          query};
}

}  // namespace runner::cli
