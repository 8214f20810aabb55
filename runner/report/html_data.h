#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "store/database.h"
#include "store/records.h"

namespace runner {

// The page's data as JSON, piece by piece. html/data.js describes it.
void write_report_data(const std::function<void(std::string_view)>& write, Database& database,
                       std::span<const RunRecord> runs);

}  // namespace runner
