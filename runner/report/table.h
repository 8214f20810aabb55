#pragma once

#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace runner {

enum class Tone { kPlain, kGood, kBad, kHeading };

struct Table {
  struct Column {
    std::string heading;
    bool right = false;     // aligned so
    bool optional = false;  // left out where every cell is empty
  };
  struct Row {
    std::vector<std::string> cells;
    Tone tone = Tone::kPlain;
  };

  std::vector<Column> columns;
  std::vector<Row> rows;
};

void print_table(std::ostream& out, const Table& table);
void print_markdown_table(std::ostream& out, const Table& table);

// One line, in colour on a terminal.
void print_line(std::ostream& out, std::string_view line, Tone tone = Tone::kPlain);

std::string markdown_text(std::string_view plain);

}  // namespace runner
