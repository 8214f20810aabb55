#include "report/table.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>

#include "base/text.h"

namespace runner {
namespace {

// Names and messages are users' text: their control characters must not reach a terminal or break a row.
std::string printable(std::string_view raw) {
  std::string shown(raw);
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return shown;
}

size_t width_of(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](unsigned char c) { return (c & 0xC0) != 0x80; });
}

std::vector<size_t> shown_columns(const Table& table) {
  std::vector<size_t> shown;
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const auto filled = [&](const Table::Row& row) { return !row.cells[i].empty(); };
    if (!table.columns[i].optional || std::ranges::any_of(table.rows, filled)) shown.push_back(i);
  }
  return shown;
}

Table::Row headings_of(const Table& table) {
  Table::Row row{{}, Tone::kHeading};
  for (const Table::Column& column : table.columns) row.cells.push_back(column.heading);
  return row;
}

bool is_terminal(const std::ostream& out) { return &out == &std::cout && ::isatty(STDOUT_FILENO) != 0; }

}  // namespace

void print_line(std::ostream& out, std::string_view line, Tone tone) {
  constexpr std::array kCodes = {"", "\033[32m", "\033[31m", "\033[1m"};
  const bool colour = tone != Tone::kPlain && is_terminal(out) && std::getenv("NO_COLOR") == nullptr;
  out << (colour ? kCodes[static_cast<size_t>(tone)] : "") << printable(line)
      << (colour ? "\033[0m\n" : "\n");
}

void print_table(std::ostream& out, const Table& table) {
  constexpr size_t kWidestPadded = 200;  // one huge cell must not widen every row
  const std::vector<size_t> shown = shown_columns(table);
  const Table::Row headings = headings_of(table);
  std::vector<size_t> widths(table.columns.size());
  for (const size_t i : shown) {
    widths[i] = width_of(headings.cells[i]);
    for (const Table::Row& row : table.rows) {
      widths[i] = std::max(widths[i], std::min(width_of(row.cells[i]), kWidestPadded));
    }
  }
  const auto print_row = [&](const Table::Row& row) {
    std::string line;
    for (const size_t i : shown) {
      const size_t padding = widths[i] - std::min(widths[i], width_of(row.cells[i]));
      const size_t before = table.columns[i].right ? padding : 0;
      line.append(before, ' ').append(row.cells[i]).append(padding - before + 2, ' ');
    }
    line.erase(line.find_last_not_of(' ') + 1);
    print_line(out, line, row.tone);
  };
  print_row(headings);
  for (const Table::Row& row : table.rows) print_row(row);
}

std::string markdown_text(std::string_view plain) {
  std::string escaped;
  for (const char c : printable(plain)) {
    if (std::string_view("\\`*_[]<>|&~$#@").contains(c)) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

void print_markdown_table(std::ostream& out, const Table& table) {
  const std::vector<size_t> shown = shown_columns(table);
  const auto print_row = [&](const Table::Row& row) {
    for (const size_t i : shown) out << "| " << markdown_text(row.cells[i]) << ' ';
    out << "|\n";
  };
  print_row(headings_of(table));
  for (const size_t i : shown) out << (table.columns[i].right ? "|--:" : "|---");
  out << "|\n";
  for (const Table::Row& row : table.rows) print_row(row);
}

}  // namespace runner
