// NumPy's .npy files, versions 1 to 3.
#pragma once

#include <iosfwd>
#include <string>

#include "data/pieces.h"

namespace runner {

struct NpyHeader {
  Type type = Type::kUint8;
  bool big_endian = false;
  bool fortran_order = false;
  Shape shape;
  int64_t start = 0;  // of the elements, in bytes
};

bool has_npy_magic(const std::string& path);

// Also checks the file's size against the header. Throws InputError.
NpyHeader read_npy_header(const std::string& path);

// In C order, converted to `type`. Throws InputError at a value that does not fit.
void read_npy(const std::string& path, const NpyHeader& header, Type type, const PieceHandler& take);

// NumPy has no bfloat16, so that is written as float32, which holds it exactly.
void write_npy(std::ostream& out, Type type, const Shape& shape, const PieceHandler& fetch);

}  // namespace runner
