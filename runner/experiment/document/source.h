#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace runner::document {

// A document's text in UTF-8, with plain line ends and no byte order mark, and the places in it.
class Source {
 public:
  // Throws InputError where the bytes are not text.
  Source(const std::string& bytes, const std::string& name);

  std::string_view content() const { return text_->text; }
  Location whole() const { return {text_}; }
  Location at(size_t offset) const;
  size_t line_start(size_t offset) const;
  std::string_view rest_of_line(size_t offset) const;

  // The first offset from `offset` on that is neither blank nor in a comment.
  size_t next_token(size_t offset) const;

 private:
  std::shared_ptr<const SourceText> text_;
  std::vector<size_t> line_starts_;
};

}  // namespace runner::document
