// A kernel's true parameter types, from the compiler.
#pragma once

#include "base/files.h"
#include "data/types.h"
#include "init/geometry.h"
#include "worker/compile_pool.h"

namespace runner::init {

// A parameter, or a field of one.
struct Slot {
  enum class Kind { kInteger, kFlag, kReal, kPointer, kStruct };

  std::string name;
  Kind kind = Kind::kInteger;
  Type type = Type::kInt32;  // of the number, or of those pointed to
  int64_t lanes = 1;         // numbers in each element pointed to
  bool is_const = false;
  bool is_mixed = false;  // points to bools, or to structs of several types: only zeros are sure to be valid
  std::vector<Slot> fields;
};

struct Signature {
  KernelText text;
  std::vector<Knob> knobs;  // the template's parameters, then the macros
  Geometry geometry;
  std::vector<Slot> slots;
};

// Adds to `outline` the macros that turn out to be undefined. Throws CaseError where the kernel does not
// compile, or takes what no experiment can give.
Signature read_signature(const fs::path& source, const KernelText& kernel, Outline& outline,
                         CompilePool& compiles);

}  // namespace runner::init
