#include "cli/output.h"

#include <fstream>
#include <iostream>

#include "base/error.h"
#include "base/files.h"
#include "base/process.h"
#include "base/text.h"

namespace runner::cli {

void check_output(const std::string& output, std::string_view command) {
  if (output == "-") return;
  if (output.empty()) throw InputError("-o needs a file's name");
  if (fs::is_directory(output)) throw InputError(text("{} is a folder", output), "name a file with -o");
  constexpr std::string_view kMagic = "SQLite format 3";
  std::string start(kMagic.size(), '\0');
  if (fs::is_regular_file(output)) std::ifstream(output).read(start.data(), std::ssize(start));
  if (start != kMagic) return;
  throw InputError(text("{} is a database, which {} will not overwrite", output, command),
                   "choose another name");
}

void write_output(const std::string& output, const std::function<void(std::ostream&)>& write) {
  if (output == "-") return write(std::cout);
  catch_interrupts();  // or Ctrl-C would leave the draft behind
  replace_file(output, write);
}

}  // namespace runner::cli
