// Inside [...] and {...} YAML ends a value at every comma, so min(a, b) and k<float, 4> would fall apart.
// Such commas are hidden from the parser behind a byte that UTF-8 never uses, which keeps every place as it
// is. Hiding one that YAML would have left alone, say in a description, does no harm: it is put back.
#pragma once

#include <string>
#include <string_view>

namespace runner::document {

std::string hide_inner_commas(std::string_view content);
std::string restore_commas(std::string scalar);

// The offset of the quote that closes the one at the start of `rest`, or npos.
size_t closing_quote(std::string_view rest);

}  // namespace runner::document
