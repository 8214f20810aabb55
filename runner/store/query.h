#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "store/database.h"

namespace runner {

// A blob arrives as hexadecimal text.
using SqlValue = std::variant<std::monostate, int64_t, double, std::string>;

struct RowSink {
  std::function<void(const std::vector<std::string>& names)> start;
  std::function<void(std::span<const SqlValue> row)> row;
};

// Runs one statement of the user's. InputError where it is wrong, or would change or write anything.
void run_query(Database& database, const std::string& sql, const RowSink& sink);

}  // namespace runner
