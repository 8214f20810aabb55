// Where a command's text goes: a file, or with "-", standard output.
#pragma once

#include <functional>
#include <iosfwd>
#include <string>

namespace runner::cli {

// Refuses a folder, and a database: -o where --db was meant must not cost anyone their results.
void check_output(const std::string& output, std::string_view command);

// A file is replaced whole or not at all.
void write_output(const std::string& output, const std::function<void(std::ostream&)>& write);

}  // namespace runner::cli
