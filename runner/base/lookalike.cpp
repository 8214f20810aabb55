#include "base/lookalike.h"

#include <array>

#include "base/text.h"

namespace runner {
namespace {

struct Character {
  std::string_view bytes, name, plain;
};

constexpr std::array<Character, 14> kCharacters = {{{"\u00A0", "a non-breaking space", " "},
                                                    {"\u202F", "a non-breaking space", " "},
                                                    {"\u2009", "a thin space", " "},
                                                    {"\u3000", "a wide space", " "},
                                                    {"\u200B", "a zero-width space", ""},
                                                    {kByteOrderMark, "a byte order mark", ""},
                                                    {"\u2018", "a curly quote", "'"},
                                                    {"\u2019", "a curly quote", "'"},
                                                    {"\u201C", "a curly quote", "\""},
                                                    {"\u201D", "a curly quote", "\""},
                                                    {"\u201E", "a curly quote", "\""},
                                                    {"\u2212", "a typographic minus sign", "-"},
                                                    {"\u2013", "a typographic dash", "-"},
                                                    {"\u00D7", "a multiplication sign", "* (x in a shape)"}}};

std::string mend_for(std::string_view plain) {
  if (plain.empty()) return "delete it";
  return text("replace it with a plain {}", plain == " " ? "space" : plain);
}

}  // namespace

std::optional<Lookalike> find_lookalike(std::string_view content) {
  for (size_t i = 0; i < content.size(); ++i) {
    if (static_cast<unsigned char>(content[i]) < 0x80) continue;
    for (const auto& [bytes, name, plain] : kCharacters) {
      if (content.substr(i).starts_with(bytes)) {
        return Lookalike{i, trim(plain).empty(), text("this is {}", name), mend_for(plain)};
      }
    }
  }
  return std::nullopt;
}

}  // namespace runner
