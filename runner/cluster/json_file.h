#pragma once

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace runner {

template <class Value>
Value read_json_file(const fs::path& path) {
  try {
    return nlohmann::json::parse(read_file(path)).get<Value>();
  } catch (const nlohmann::json::exception& error) {
    throw InputError(text("{} is damaged: {}", path.string(), error.what()));
  }
}

}  // namespace runner
