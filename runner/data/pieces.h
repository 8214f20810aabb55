// How elements travel between a file format and a buffer: a bounded piece at a time, in order.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "base/files.h"
#include "data/formats.h"

namespace runner {

using PieceHandler = std::function<void(int64_t first, const View& piece)>;

// Gathers single elements into pieces.
class Pieces {
 public:
  Pieces(Type type, PieceHandler take);

  void push(Bits element) {
    put(piece_, piece_.count++, element);
    if (piece_.count == kCapacity) flush();
  }
  void flush();
  int64_t count() const { return first_ + piece_.count; }

  static constexpr int64_t kCapacity = int64_t{1} << 17;

 private:
  std::unique_ptr<Bits[]> memory_;
  View piece_;
  int64_t first_ = 0;
  PieceHandler take_;
};

// Hands `handle` scratch memory for each piece of `count` elements in turn.
void for_each_piece(Type type, int64_t count, const PieceHandler& handle);

// Throws InputError where the product overflows.
int64_t element_count(const Shape& shape);

// Elements in a binary file, from byte `start` on. Visiting them as `shape`, one step along an axis moves
// by that axis's stride, in elements.
struct Layout {
  int64_t start = 0;
  Shape shape, strides;
};

// For a file whose order is not the buffer's. It is mapped, so the system may drop the pages behind us.
void read_strided(const fs::path& path, Type type, const Layout& layout, const PieceHandler& take);
void read_contiguous(const fs::path& path, Type type, int64_t start, int64_t count, const PieceHandler& take);

void write_bytes(std::ostream& out, const View& piece);

}  // namespace runner
