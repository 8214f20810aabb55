// What the name of an integer usually stands for in CUDA code. Every result is a guess.
#pragma once

#include <optional>
#include <string>

namespace runner::init {

enum class Meaning {
  kBlockSide,  // block_size_x, THREADS
  kBlocks,     // num_blocks
  kTile,       // tile_size_x, ITEMS_PER_THREAD
  kWindow,     // radius, filter_width
  kStride,     // lda, pitch
  kOffset,     // offset, first
  kPasses,     // steps, iterations
  kBins,
  kExtent,  // n, width, rows
  kOther,
};

Meaning meaning_of(const std::string& name);

// 0 for width or block_size_x, 1 for rows, 2 for nz.
std::optional<size_t> axis_of(const std::string& name);

// Whether a kernel of this name is likely to be the plain one among several.
bool sounds_plain(const std::string& name);

}  // namespace runner::init
