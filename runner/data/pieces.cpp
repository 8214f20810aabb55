#include "data/pieces.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <fstream>

#include "base/error.h"
#include "base/text.h"

namespace runner {

static_assert(std::endian::native == std::endian::little,
              "raw and npy files are read and written as in memory");

Pieces::Pieces(Type type, PieceHandler take)
    : memory_(std::make_unique_for_overwrite<Bits[]>(kCapacity)),
      piece_{memory_.get(), type},
      take_(std::move(take)) {}

void Pieces::flush() {
  if (piece_.count > 0) take_(first_, piece_);
  first_ += std::exchange(piece_.count, 0);
}

void for_each_piece(Type type, int64_t count, const PieceHandler& handle) {
  std::vector<Bits> memory(std::min(count, Pieces::kCapacity));
  for (int64_t first = 0; first < count; first += Pieces::kCapacity) {
    handle(first, {memory.data(), type, std::min(count - first, Pieces::kCapacity)});
  }
}

int64_t element_count(const Shape& shape) {
  int64_t count = 1;
  for (const int64_t extent : shape) {
    if (__builtin_mul_overflow(count, extent, &count)) {
      throw InputError(text("the shape [{}] has too many elements to count", fmt::join(shape, ", ")));
    }
  }
  return count;
}

void read_strided(const fs::path& path, Type type, const Layout& layout, const PieceHandler& take) {
  const int64_t count = element_count(layout.shape);
  if (count == 0) return;
  const size_t width = size_of(type);
  const size_t size = layout.start + count * width;
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  void* mapped = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (mapped == MAP_FAILED) throw system_failure("cannot map " + path.string());
  const auto unmap = [size](void* memory) { ::munmap(memory, size); };
  const std::unique_ptr<void, decltype(unmap)> mapping(mapped, unmap);

  const char* elements = static_cast<const char*>(mapped) + layout.start;
  Shape index(layout.shape.size());
  int64_t position = 0;
  for_each_piece(type, count, [&](int64_t first, const View& piece) {
    for (int64_t i = 0; i < piece.count; ++i) {
      std::memcpy(part_of(piece, i, 1).data, elements + position * width, width);
      for (size_t axis = index.size(); axis-- > 0;) {
        position += layout.strides[axis];
        if (++index[axis] < layout.shape[axis]) break;
        position -= std::exchange(index[axis], 0) * layout.strides[axis];
      }
    }
    take(first, piece);
  });
}

void read_contiguous(const fs::path& path, Type type, int64_t start, int64_t count,
                     const PieceHandler& take) {
  std::ifstream in(path, std::ios::binary);
  in.seekg(start);
  for_each_piece(type, count, [&](int64_t first, const View& piece) {
    if (!in.read(static_cast<char*>(piece.data), static_cast<std::streamsize>(bytes_of(piece)))) {
      throw InputError(text("cannot read {} to its end", path.string()));
    }
    take(first, piece);
  });
}

void write_bytes(std::ostream& out, const View& piece) {
  out.write(static_cast<const char*>(piece.data), static_cast<std::streamsize>(bytes_of(piece)));
}

}  // namespace runner
