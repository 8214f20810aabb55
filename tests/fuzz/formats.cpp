// The first byte picks a format and a type. A file that passes examine() must then be read in full.
#include "data/formats.h"

#include <cstdlib>
#include <fstream>

#include "base/error.h"
#include "base/files.h"
#include "data/pieces.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace runner;
  if (size == 0) return 0;
  static const TemporaryFolder folder;
  const size_t choice = static_cast<unsigned char>(data[0]);
  const size_t formats = format_names().size();
  const DataFile file{folder.path() / "data", static_cast<Format>(choice % formats)};
  const auto type = static_cast<Type>(choice / formats % type_names().size());
  fs::remove(file.path);  // some file systems flush a file that is truncated and written again
  std::ofstream(file.path, std::ios::binary) << std::string_view(data + 1, size - 1);

  Shape shape;
  try {
    shape = examine(file, type);
  } catch (const InputError&) {
    return 0;
  }
  if (file.format == Format::kRodinia)
    shape = shape[0] % 2 == 0 ? Shape{2, 1, shape[0] / 2} : Shape{1, shape[0], 1};
  int64_t count = 0;
  read_elements(file, type, shape, [&](int64_t first, const View& piece) {
    if (first != count || piece.type != type) std::abort();
    count += piece.count;
  });
  if (count != element_count(shape)) std::abort();
  return 0;
}
