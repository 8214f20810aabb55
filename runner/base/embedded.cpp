#include "base/embedded.h"

#include <stdexcept>
#include <string>

namespace runner {

std::string_view embedded_file(std::string_view name) {
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.name == name) return file.content;
  }
  throw std::logic_error(std::string(name) + " is not embedded");
}

}  // namespace runner
