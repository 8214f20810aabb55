// Each reader checks the whole file, pushes its elements in the file's order and throws InputError.
#pragma once

#include <iosfwd>
#include <string>

#include "data/pieces.h"

namespace runner {

// These give the number of the last line that holds an element.
long long read_text(const std::string& path, Type type, Pieces& pieces);
long long read_rodinia(const std::string& path, Type type, Pieces& pieces);
long long read_reaclib(const std::string& path, Type type, Pieces& pieces);

inline constexpr int64_t kReaclibWidth = 8;  // seven coefficients and a zero

void write_text(std::ostream& out, int64_t first, const View& piece, int64_t per_line,
                std::string_view separator);

}  // namespace runner
