#include "experiment/document/source.h"

#include <iconv.h>

#include <algorithm>

#include "base/ascii.h"
#include "base/lookalike.h"
#include "base/text.h"

namespace runner::document {
namespace {

struct Decoded {
  std::string content;
  bool whole = false;  // or else `content` ends before the first bad byte
};

// yaml-cpp decodes too, but keeps the text to itself, and messages must quote it.
Decoded decode(std::string bytes) {
  const char* encoding = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") ? "UTF-16" : "UTF-8";
  iconv_t opened = ::iconv_open("UTF-8", encoding);
  if (reinterpret_cast<intptr_t>(opened) == -1) throw system_failure(text("cannot decode {}", encoding));
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, ::iconv_close);

  std::string content(2 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = content.data();
  size_t unread = bytes.size();
  size_t room = content.size();
  ::iconv(converter.get(), &from, &unread, &to, &room);
  content.resize(content.size() - room);
  return {std::move(content), unread == 0};
}

std::string normalised(std::string_view content) {
  while (content.starts_with(kByteOrderMark)) content.remove_prefix(kByteOrderMark.size());
  std::string plain;
  for (size_t i = 0; i < content.size(); ++i) {
    if (content[i] == '\r' && char_at(content, i + 1) == '\n') continue;
    plain += content[i] == '\r' ? '\n' : content[i];
  }
  return plain;
}

}  // namespace

Source::Source(const std::string& bytes, const std::string& name) : line_starts_{0} {
  const Decoded decoded = decode(bytes);
  text_ = std::make_shared<const SourceText>(SourceText{name, normalised(decoded.content)});
  constexpr const char* kMend = "save the file as UTF-8 text";
  for (size_t i = 0; i < content().size(); ++i) {
    const auto byte = static_cast<unsigned char>(content()[i]);
    if (byte == '\n') line_starts_.push_back(i + 1);
    if (byte < ' ' && !is_blank(content()[i])) {
      throw InputError(at(i), text("control character {:#04x} cannot stand in YAML", byte), kMend);
    }
  }
  if (!decoded.whole) throw InputError(at(content().size()), "the bytes here are not UTF-8 or UTF-16", kMend);
}

Location Source::at(size_t offset) const {
  const auto line = std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin();
  return {text_, line, static_cast<long long>(offset - line_start(offset) + 1)};
}

size_t Source::line_start(size_t offset) const {
  return *std::prev(std::ranges::upper_bound(line_starts_, offset));
}

std::string_view Source::rest_of_line(size_t offset) const {
  const auto next = std::ranges::upper_bound(line_starts_, offset);
  const std::string_view upto =
      content().substr(0, next == line_starts_.end() ? content().size() : *next - 1);
  return upto.substr(std::min(offset, upto.size()));
}

size_t Source::next_token(size_t offset) const {
  while (is_blank(char_at(content(), offset)) || char_at(content(), offset) == '#') {
    offset += content()[offset] == '#' ? rest_of_line(offset).size() : 1;
  }
  return std::min(offset, content().size());
}

}  // namespace runner::document
