// Mistakes that yaml-cpp accepts, or reports without their cause. Offsets are into the source's content.
#pragma once

#include <string>

#include "experiment/document.h"
#include "experiment/document/source.h"

namespace runner::document {

// `block_column` is that of the key or dash to which the scalar belongs.
void check_quoted(const Source& source, size_t offset, long long block_column);
void check_plain(const Source& source, size_t offset, const std::string& scalar, bool in_block_list);
void check_number_commas(const Node& flow_list);

InputError leading_tag(const Source& source, size_t offset);
InputError empty_value(const Source& source, size_t next_offset, const Node& key, bool in_flow);
InputError stray_document(const Source& source, size_t first_offset, size_t offset);
InputError syntax_error(const Source& source, size_t offset, const std::string& message);

}  // namespace runner::document
