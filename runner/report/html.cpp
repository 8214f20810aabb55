#include "report/html.h"

#include <ostream>

#include "base/embedded.h"
#include "base/text.h"
#include "report/html_data.h"

namespace runner {
namespace {

constexpr std::string_view kPageFolder = "runner/report/html/";

std::string_view page_file(std::string_view name) { return embedded_file(text("{}{}", kPageFolder, name)); }

// Encodes what would end the URL, the JSON string around it or the script element around that.
std::string module_url(std::string_view source) {
  std::string url = "data:text/javascript;charset=utf-8,";
  for (const char letter : source) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool plain = byte >= ' ' && byte <= '~' && !std::string_view("%#<\"\\").contains(letter);
    url += plain ? std::string(1, letter) : text("%{:02X}", byte);
  }
  return url;
}

// An import map lets the page's modules stay modules within one file, with no bundler in the build.
std::string import_map() {
  std::vector<std::string> imports;
  for (const auto& [name, content] : embedded_files()) {
    if (!name.starts_with(kPageFolder) || !name.ends_with(".js") || name.contains("/vendor/")) continue;
    imports.push_back(text(R"("report/{}":"{}")", name.substr(kPageFolder.size()), module_url(content)));
  }
  return text(R"({{"imports":{{{}}}}})", join(imports, ",\n"));
}

// In JSON a '<' stands only within a string. Without any, no text can end the script element or open a
// comment.
void write_inert(std::ostream& out, std::string_view json) {
  for (size_t next = json.find('<'); next != std::string_view::npos; next = json.find('<')) {
    out << json.substr(0, next) << "\\u003c";
    json.remove_prefix(next + 1);
  }
  out << json;
}

}  // namespace

// Each {{name}} in page.html is the data, the import map or another of the folder's files.
void write_html_report(std::ostream& out, Database& database, std::span<const RunRecord> runs) {
  std::string_view page = page_file("page.html");
  for (size_t open = page.find("{{"); open != std::string_view::npos; open = page.find("{{")) {
    const size_t close = page.find("}}", open);
    const std::string_view name = page.substr(open + 2, close - open - 2);
    out << page.substr(0, open);
    if (name == "data") {
      write_report_data([&](std::string_view json) { write_inert(out, json); }, database, runs);
    } else if (name == "modules") {
      out << import_map();
    } else {
      out << page_file(name);
    }
    page.remove_prefix(close + 2);
  }
  out << page;
}

}  // namespace runner
