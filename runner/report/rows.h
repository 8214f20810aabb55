// A query's rows in each format, written as they arrive.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <iosfwd>
#include <string>

#include "store/query.h"

namespace runner {

void print_query_table(std::ostream& out, Database& database, const std::string& sql);
void print_query_csv(std::ostream& out, Database& database, const std::string& sql);
void print_query_json(std::ostream& out, Database& database, const std::string& sql);

nlohmann::ordered_json json_row(const std::vector<std::string>& names, std::span<const SqlValue> row);

}  // namespace runner
