// How a kernel wants to be launched, guessed from the way it uses threadIdx and blockIdx.
#pragma once

#include <array>

#include "device/facts.h"
#include "init/outline.h"

namespace runner::init {

struct Axis {
  bool block_each = false;  // blockIdx is itself an index, as with a block for each row
  Tokens items;             // knobs and numbers whose product is a thread's share
  std::string team;         // the threads that share an element, where they are several
};

struct Geometry {
  std::vector<Axis> axes;
  Dim3 block = {256, 1, 1};
  std::vector<Dim3> sweep;              // empty where the source fixes the block
  std::map<std::string, size_t> sides;  // the knobs that stand for a side of the block
  bool one_block = false;
  bool cooperative = false;
  bool dynamic_shared = false;
};

Geometry geometry_of(const KernelText& kernel, const std::vector<Knob>& knobs, const Outline& outline);

// The value with which a knob starts, where it is a number.
int64_t first_value(const Knob& knob, const Geometry& geometry);

}  // namespace runner::init
