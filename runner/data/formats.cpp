#include "data/formats.h"

#include <ostream>

#include "base/text.h"
#include "data/lines.h"
#include "data/npy.h"
#include "data/text_formats.h"

namespace runner {
namespace {

void ignore(int64_t /*first*/, const View& /*piece*/) {}

std::string ending_of(const fs::path& path) { return lowered(path.extension().string()); }

// A file is read more than once, which a pipe does not allow, and a device may never end.
void check_regular(const std::string& path) {
  std::error_code error;
  if (fs::is_regular_file(path, error)) return;
  throw InputError(text("cannot read {}: {}", path, error ? error.message() : "it is not a regular file"));
}

// Without `expected`, any count but none will do.
void check_count(const std::string& path, int64_t count, std::optional<int64_t> expected,
                 long long last_line = 0) {
  if (expected ? count == *expected : count > 0) return;
  if (!expected) throw file_error(path, "there are no numbers in it");
  const std::string place = last_line > 0 ? text("{}:{}", path, last_line) : path;
  throw file_error(
      place,
      text("the file {} {}, and the buffer has {}", count < *expected ? "is cut short after" : "holds",
           plural(count, "element"), *expected),
      "make the buffer's count or shape agree with the file");
}

int64_t count_raw(const std::string& path, Type type) {
  if (has_npy_magic(path)) throw file_error(path, "this is an npy file, not a raw one", "write format: npy");
  const auto bytes = static_cast<int64_t>(fs::file_size(path));
  if (bytes % size_of(type) != 0) {
    throw file_error(path, text("the file is cut short or of another type: it has {}, and one {} takes {}",
                                plural(bytes, "byte"), name_of(type), size_of(type)));
  }
  return bytes / size_of(type);
}

int64_t read_in_file_order(const DataFile& file, Type type, std::optional<int64_t> expected,
                           const PieceHandler& take) {
  // The file may have grown since it was examined; nothing may land beyond the buffer.
  Pieces pieces(type, [&](int64_t first, const View& piece) {
    if (!expected || first + piece.count <= *expected) take(first, piece);
  });
  auto* read = file.format == Format::kRodinia ? read_rodinia : read_text;
  if (file.format == Format::kReaclib) read = read_reaclib;
  const long long last_line = read(file.path, type, pieces);
  check_count(file.path, pieces.count(), expected, last_line);
  pieces.flush();
  return pieces.count();
}

// A rodinia file runs [y][x][z], and a buffer [z][y][x]: one is the other transposed.
void check_three_axes(const std::string& path, const Shape& shape) {
  if (shape.size() != 3)
    throw file_error(path, "the rodinia format needs a buffer with three axes",
                     "give the buffer shape: [nz, ny, nx]");
}

// Hands over the transpose of the matrix that `produce` makes. It waits on disk, where it may be of any size.
void transpose(Type type, int64_t rows, int64_t columns,
               const std::function<void(const PieceHandler&)>& produce, const PieceHandler& take) {
  const TemporaryFolder folder;
  const fs::path spool = folder.path() / "elements";
  replace_file(spool, [&](std::ostream& out) {
    produce([&](int64_t /*first*/, const View& piece) { write_bytes(out, piece); });
  });
  read_strided(spool, type, {0, {columns, rows}, {1, columns}}, take);
}

}  // namespace

std::vector<std::string> format_names() { return {"npy", "raw", "text", "rodinia", "reaclib"}; }

std::optional<Format> format_of_ending(const fs::path& path) {
  const std::string ending = ending_of(path);
  if (ending == ".npy") return Format::kNpy;
  if (ending == ".bin" || ending == ".raw") return Format::kRaw;
  if (ending == ".txt" || ending == ".csv" || ending == ".tsv") return Format::kText;
  return std::nullopt;
}

Shape examine(const DataFile& file, Type type) {
  check_regular(file.path);
  if (file.format == Format::kNpy) {
    const NpyHeader header = read_npy_header(file.path);
    if (header.type != type) read_npy(file.path, header, type, ignore);
    return header.shape;
  }
  if (file.format == Format::kRaw) {
    const int64_t count = count_raw(file.path, type);
    check_count(file.path, count, std::nullopt);
    return {count};
  }
  const int64_t count = read_in_file_order(file, type, std::nullopt, ignore);
  return file.format == Format::kReaclib ? Shape{count / kReaclibWidth, kReaclibWidth} : Shape{count};
}

void read_elements(const DataFile& file, Type type, const Shape& shape, const PieceHandler& take) {
  check_regular(file.path);
  const int64_t count = element_count(shape);
  const auto read_lines_into = [&](const PieceHandler& handle) {
    read_in_file_order(file, type, count, handle);
  };
  if (file.format == Format::kNpy) {
    const NpyHeader header = read_npy_header(file.path);
    check_count(file.path, element_count(header.shape), count);
    read_npy(file.path, header, type, take);
  } else if (file.format == Format::kRaw) {
    check_count(file.path, count_raw(file.path, type), count);
    read_contiguous(file.path, type, 0, count, take);
  } else if (file.format == Format::kRodinia) {
    check_three_axes(file.path, shape);
    transpose(type, shape[1] * shape[2], shape[0], read_lines_into, take);
  } else {
    read_lines_into(take);
  }
}

void write_elements(const DataFile& file, Type type, const Shape& shape, const PieceHandler& fetch) {
  if (file.format == Format::kReaclib)
    throw file_error(file.path, "the reaclib format cannot be written", "save as npy, raw or text");
  if (file.format == Format::kRodinia) check_three_axes(file.path, shape);
  const auto fetch_into = [&](const PieceHandler& handle) {
    for_each_piece(type, element_count(shape), [&](int64_t first, const View& piece) {
      fetch(first, piece);
      handle(first, piece);
    });
  };
  replace_file(file.path, [&](std::ostream& out) {
    if (file.format == Format::kNpy) {
      write_npy(out, type, shape, fetch);
    } else if (file.format == Format::kRaw) {
      fetch_into([&](int64_t /*first*/, const View& piece) { write_bytes(out, piece); });
    } else if (file.format == Format::kRodinia) {
      transpose(type, shape[0], shape[1] * shape[2], fetch_into,
                [&](int64_t first, const View& piece) { write_text(out, first, piece, 1, ""); });
    } else {
      // The space after a comma keeps "1, 5" from being taken for a decimal comma.
      const std::string ending = ending_of(file.path);
      const char* blank = ending == ".tsv" ? "\t" : " ";
      fetch_into([&](int64_t first, const View& piece) {
        write_text(out, first, piece, shape.size() > 1 ? shape.back() : 1, ending == ".csv" ? ", " : blank);
      });
    }
  });
}

}  // namespace runner
