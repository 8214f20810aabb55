#include "data/npy.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <fstream>

#include "base/ascii.h"
#include "base/text.h"
#include "data/lines.h"

namespace runner {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr size_t kLongestHeader = size_t{1} << 16;
constexpr size_t kMostAxes = 64;

std::string file_start(const std::string& path, size_t size) {
  std::ifstream in(path, std::ios::binary);
  if (!in) throw InputError(text("cannot read {}: {}", path, std::strerror(errno)));
  std::string start(size, '\0');
  start.resize(in.read(start.data(), std::ssize(start)).gcount());
  return start;
}

InputError damaged(const std::string& path) {
  return file_error(path, "the npy header is damaged or cut short", "write the file again with numpy.save");
}

// Such as "f4".
std::string code_of(Type type) {
  const char kind = is_signed_integer(type) ? 'i' : 'u';
  return text("{}{}", is_real(type) ? 'f' : kind, size_of(type));
}

// The header is a Python dict. This is its text from the value of `key` on.
std::string_view value_of(std::string_view dict, std::string_view key) {
  const size_t name = std::min(dict.find(text("'{}'", key)), dict.find(text("\"{}\"", key)));
  const size_t colon = dict.find(':', name);
  return colon == std::string_view::npos ? "" : trim(dict.substr(colon + 1));
}

void parse_descr(const std::string& path, std::string_view value, NpyHeader& header) {
  if (value.empty()) throw damaged(path);
  std::string_view code = value[0] == '[' ? "structured" : value.substr(1, value.find(value[0], 1) - 1);
  header.big_endian = code.starts_with('>');
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  if (code == "b1") code = "u1";
  for (const std::string& name : type_names()) {
    header.type = *type_named(name);
    if (header.type != Type::kBfloat16 && code_of(header.type) == code) return;
  }
  throw file_error(path, text("the dtype '{}' is not a plain integer, real or bool", code.substr(0, 20)),
                   "convert the array with astype() or view() before saving it");
}

Shape parse_shape(const std::string& path, std::string_view value) {
  const size_t close = value.find(')');
  if (!value.starts_with('(') || close == std::string_view::npos) throw damaged(path);
  std::vector<std::string> parts = split(value.substr(1, close - 1), ',');
  if (trim(parts.back()).empty()) parts.pop_back();
  if (parts.size() > kMostAxes) throw damaged(path);
  Shape shape;
  for (const std::string& part : parts) {
    std::string_view digits = trim(part);
    if (digits.ends_with('L')) digits.remove_suffix(1);  // from Python 2
    if (leading_digits(digits) != digits.size() ||
        std::from_chars(digits.begin(), digits.end(), shape.emplace_back()).ec != std::errc{}) {
      throw damaged(path);
    }
  }
  return shape.empty() ? Shape{1} : shape;
}

void check_size(const std::string& path, const NpyHeader& header) {
  const auto bytes = static_cast<int64_t>(fs::file_size(path)) - header.start;
  const int64_t count = element_count(header.shape);
  const int width = size_of(header.type);
  if (bytes / width == count && bytes % width == 0) return;
  throw file_error(path,
                   text("the file {}: its header promises {} of {}, and {} follow it",
                        bytes / width < count ? "is cut short" : "goes on after its array",
                        plural(count, "element"), name_of(header.type), plural(bytes, "byte")),
                   "write one array to the file with numpy.save");
}

std::optional<Bits> converted(Bits element, Type from, Type to) {
  if (from == to) return element;
  if (is_signed_integer(from)) return encode(to, static_cast<int64_t>(sign_extended(from, element)));
  if (!is_real(from) && element >> 63 == 0) return encode(to, static_cast<int64_t>(element));
  return encode(to, to_real(from, element));
}

}  // namespace

bool has_npy_magic(const std::string& path) { return file_start(path, kMagic.size()) == kMagic; }

NpyHeader read_npy_header(const std::string& path) {
  const std::string start = file_start(path, kLongestHeader + 12);
  if (!start.starts_with(kMagic)) {
    throw file_error(path, "this is not an npy file",
                     start.starts_with("PK") ? "it looks like an npz archive: save one array with numpy.save"
                                             : "name its real format, such as raw or text");
  }
  if (start.size() < 12) throw damaged(path);
  const int version = static_cast<unsigned char>(start[6]);
  if (version < 1 || version > 3)
    throw file_error(path, text("npy version {} is unknown", version), "versions 1 to 3 can be read");
  const size_t length_bytes = version == 1 ? 2 : 4;
  size_t length = 0;
  std::memcpy(&length, &start[8], length_bytes);
  const std::string_view dict = std::string_view(start).substr(8 + length_bytes, length);
  const std::string_view order = value_of(dict, "fortran_order");
  if (dict.size() != length || (!order.starts_with("True") && !order.starts_with("False")))
    throw damaged(path);

  NpyHeader header{.fortran_order = order.starts_with("True"),
                   .start = static_cast<int64_t>(8 + length_bytes + length)};
  parse_descr(path, value_of(dict, "descr"), header);
  header.shape = parse_shape(path, value_of(dict, "shape"));
  check_size(path, header);
  return header;
}

void read_npy(const std::string& path, const NpyHeader& header, Type type, const PieceHandler& take) {
  Pieces pieces(type, take);
  const PieceHandler convert = [&](int64_t first, const View& stored) {
    if (header.type == type && !header.big_endian) return take(first, stored);
    for (int64_t i = 0; i < stored.count; ++i) {
      Bits element = load(stored, i);
      if (header.big_endian) element = std::byteswap(element) >> (64 - 8 * size_of(header.type));
      const std::optional<Bits> result = converted(element, header.type, type);
      if (!result) {
        throw file_error(path,
                         text("element {} is {}, which does not fit in {}", first + i,
                              element_text(header.type, element), name_of(type)),
                         text("the file holds {}: give the buffer that type", name_of(header.type)));
      }
      pieces.push(*result);
    }
  };
  if (header.fortran_order) {
    Layout layout{header.start, header.shape, {1}};
    for (const int64_t extent : header.shape) layout.strides.push_back(layout.strides.back() * extent);
    read_strided(path, header.type, layout, convert);
  } else {
    read_contiguous(path, header.type, header.start, element_count(header.shape), convert);
  }
  pieces.flush();
}

void write_npy(std::ostream& out, Type type, const Shape& shape, const PieceHandler& fetch) {
  constexpr size_t kAlignment = 64;
  const Type stored = type == Type::kBfloat16 ? Type::kFloat32 : type;
  std::string dict =
      text("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}", size_of(stored) == 1 ? '|' : '<',
           code_of(stored), fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  dict.append(kAlignment - 1 - (kMagic.size() + 4 + dict.size()) % kAlignment, ' ') += '\n';
  out << kMagic << '\1' << '\0' << static_cast<char>(dict.size() & 0xFF)
      << static_cast<char>(dict.size() >> 8) << dict;

  Pieces widened(stored, [&](int64_t /*first*/, const View& piece) { write_bytes(out, piece); });
  for_each_piece(type, element_count(shape), [&](int64_t first, const View& piece) {
    fetch(first, piece);
    if (stored == type) return write_bytes(out, piece);
    for (int64_t i = 0; i < piece.count; ++i) widened.push(load(piece, i) << 16);
  });
  widened.flush();
}

}  // namespace runner
