#include "report/words.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace runner {
namespace {

std::string value_text(const nlohmann::ordered_json& value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

void collect(const nlohmann::ordered_json& object, Settings& settings) {
  for (const auto& [name, value] : object.items()) {
    if (value.is_object()) {
      collect(value, settings);
    } else if (value.is_array()) {
      std::vector<std::string> axes;
      for (const auto& axis : value) axes.push_back(value_text(axis));
      settings.emplace_back(name, join(axes, ","));
    } else if (!value.is_null()) {
      settings.emplace_back(name, value_text(value));
    }
  }
}

}  // namespace

std::string figure_text(double value, int digits) {
  if (value == 0 || !std::isfinite(value)) return text("{}", value);
  const int whole = static_cast<int>(std::floor(std::log10(std::abs(value)))) + 1;
  return text("{:.{}f}", value, std::clamp(digits - whole, 0, 9));
}

TimeUnit unit_for(double ns) {
  if (ns >= 1e10) return {"s", 1e9};
  if (ns >= 1e7) return {"ms", 1e6};
  return {"us", 1e3};
}

std::string time_text(double ns) {
  const TimeUnit unit = unit_for(ns);
  return text("{} {}", figure_text(ns / unit.ns), unit.name);
}

Settings settings_of(const std::string& json) {
  Settings settings;
  const auto object = nlohmann::ordered_json::parse(json, nullptr, false);
  if (object.is_object()) collect(object, settings);
  return settings;
}

std::string settings_text(const Settings& settings) {
  std::string line;
  for (const auto& [name, value] : settings)
    line.append(line.empty() ? "" : " ").append(name).append("=").append(value);
  return line;
}

std::string case_text(const CaseRecord& record) {
  const std::string declared = settings_text(settings_of(record.declared));
  return declared.empty() ? record.variant : record.variant + " " + declared;
}

std::string run_text(const RunRecord& run) {
  return text("run {} ({}{})", run.id, run.experiment, run.tag ? ", tag " + *run.tag : "");
}

}  // namespace runner
