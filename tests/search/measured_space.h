// A sweep whose every point was measured, read from the output of
//   runner query --format csv "select params, block, grid, status, median_us from results"
#pragma once

#include <nlohmann/json.hpp>

#include <map>
#include <set>
#include <unordered_map>

#include "base/error.h"
#include "base/text.h"
#include "data/lines.h"
#include "search/search.h"

namespace runner::test {

struct MeasuredSpace {
  std::vector<std::vector<std::vector<double>>> axes;
  std::unordered_map<int64_t, std::optional<double>> times;  // points that are absent were not allowed

  // Refers to this object.
  SearchSpace searchable() const {
    return {axes, [this](int64_t index) { return times.contains(index); }};
  }
};

struct MeasuredRow {
  nlohmann::json params;
  std::string block, grid;
  std::optional<double> time;
};

// Only `params` can hold a comma or a quote, so the other four cells are found from the right.
inline MeasuredRow parse_row(const Line& line) {
  const auto malformed = [&] {
    return error_at(line, line.content, "this is not a row of params, block, grid, status and median_us");
  };
  std::vector<std::string> cells = split(line.content, ',');
  if (cells.size() < 5) throw malformed();
  const std::vector<std::string> last(cells.end() - 4, cells.end());
  cells.resize(cells.size() - 4);
  std::string params;
  bool after_quote = false;
  const std::string quoted = join(cells, ",");
  for (const char c : std::string_view(quoted).substr(quoted.starts_with('"') ? 1 : 0)) {
    after_quote = c == '"' && !after_quote;
    if (!after_quote) params += c;
  }
  MeasuredRow row{nlohmann::json::parse(params, nullptr, false), last[0], last[1]};
  if (!row.params.is_object()) throw malformed();
  if (last[2] == "ok") {
    const auto time = nlohmann::json::parse(last[3], nullptr, false);
    if (!time.is_number() || time.get<double>() <= 0) throw malformed();
    row.time = time.get<double>();
  }
  return row;
}

// x, y, z and their product.
inline std::vector<double> describe_shape(const std::string& shape) {
  std::vector<double> numbers;
  for (const std::string& extent : split(shape, 'x')) numbers.push_back(std::strtod(extent.c_str(), nullptr));
  numbers.resize(3, 1);
  numbers.push_back(numbers[0] * numbers[1] * numbers[2]);
  return numbers;
}

// `value_of` gives a row's value on the new axis, which becomes the fastest of `indices`.
inline void add_axis(MeasuredSpace& space, std::vector<int64_t>& indices, bool is_shape,
                     const std::function<nlohmann::json(size_t row)>& value_of) {
  std::map<nlohmann::json, int64_t> positions;
  for (size_t row = 0; row < indices.size(); ++row) positions[value_of(row)];
  auto& axis = space.axes.emplace_back();
  for (auto& [value, position] : positions) {
    position = std::ssize(axis);
    const double number = value.is_number() ? value.get<double>() : static_cast<double>(position);
    axis.push_back(is_shape ? describe_shape(value.get<std::string>()) : std::vector{number});
  }
  for (size_t row = 0; row < indices.size(); ++row) {
    if (indices[row] >= INT64_MAX / std::ssize(axis)) throw InputError("the rows span too large a grid");
    indices[row] = indices[row] * std::ssize(axis) + positions[value_of(row)];
  }
}

inline MeasuredSpace read_measured_space(const std::string& path) {
  std::vector<MeasuredRow> rows;
  read_lines(path, [&](const Line& line) {
    constexpr std::string_view kHeader = "params,block,grid,status,median_us";
    if (line.number == 1 && line.content != kHeader)
      throw error_at(line, line.content, text("the first line must be {}", kHeader));
    if (line.number > 1 && !line.content.empty()) rows.push_back(parse_row(line));
  });
  if (std::ranges::none_of(rows, [](const MeasuredRow& row) { return row.time.has_value(); }))
    throw file_error(path, "no row has a time");

  MeasuredSpace space;
  std::vector<int64_t> indices(rows.size());
  for (const auto& param : rows[0].params.items()) {
    add_axis(space, indices, false,
             [&](size_t row) { return rows[row].params.value(param.key(), nlohmann::json()); });
  }
  // A block or grid that follows from the axes before it was not swept.
  const auto repeats = [&] { return std::set(indices.begin(), indices.end()).size() < rows.size(); };
  if (repeats()) add_axis(space, indices, true, [&](size_t row) { return rows[row].block; });
  if (repeats()) add_axis(space, indices, true, [&](size_t row) { return rows[row].grid; });
  if (repeats()) throw file_error(path, "a configuration appears twice", "select one run, size and variant");
  for (size_t row = 0; row < rows.size(); ++row) space.times[indices[row]] = rows[row].time;
  return space;
}

}  // namespace runner::test
