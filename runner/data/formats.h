// Buffer contents in files. Readers and writers work piece by piece, so a file of several GB is never held
// whole.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "data/types.h"

namespace runner {

enum class Format { kNpy, kRaw, kText, kRodinia, kReaclib };

std::vector<std::string> format_names();  // in the order of Format
// .npy; .bin and .raw; .txt, .csv and .tsv. Nothing is guessed from other endings.
std::optional<Format> format_of_ending(const std::filesystem::path& path);

struct DataFile {
  std::string path;
  Format format = Format::kRaw;

  auto operator<=>(const DataFile&) const = default;
};

using Shape = std::vector<int64_t>;  // slowest axis first

// Checks the whole file as elements of `type` and gives their shape: an npy file's own, [sets, 8] for
// reaclib, otherwise one axis. Throws InputError, with the line where there is one.
Shape examine(const DataFile& file, Type type);

// Hands over all elements in the buffer's order, as pieces in host memory with the index of each one's first
// element. `shape` is the buffer's, and has as many elements as the file; rodinia needs it to have three
// axes.
void read_elements(const DataFile& file, Type type, const Shape& shape,
                   const std::function<void(int64_t first, const View& piece)>& take);

// `fetch` fills each piece. The file is replaced whole or not at all. reaclib cannot be written.
void write_elements(const DataFile& file, Type type, const Shape& shape,
                    const std::function<void(int64_t first, const View& piece)>& fetch);

}  // namespace runner
