#include "init/meaning.h"

#include <algorithm>
#include <array>

#include "base/ascii.h"
#include "base/text.h"

namespace runner::init {
namespace {

// "numRows", "NUM_ROWS" and "num_rows2" all give num and rows.
std::vector<std::string> words_in(const std::string& name) {
  std::vector<std::string> words(1);
  for (size_t i = 0; i < name.size(); ++i) {
    const bool capital = name[i] >= 'A' && name[i] <= 'Z';
    if (!is_letter(name[i]) || (capital && char_at(name, i - 1) >= 'a')) words.emplace_back();
    if (is_letter(name[i])) words.back() += capital ? static_cast<char>(name[i] - 'A' + 'a') : name[i];
  }
  std::erase(words, "");
  // The prefix of constants such as kThreads.
  if (words.size() > 1 && words[0] == "k" && name[1] != '_') words.erase(words.begin());
  return words;
}

size_t words_among(const std::string& name, std::string_view list) {
  const std::vector<std::string> listed = split(list, ' ');
  return std::ranges::count_if(words_in(name),
                               [&](const std::string& word) { return std::ranges::contains(listed, word); });
}

bool is_block_side(const std::string& name) {
  const size_t telling = words_among(name, "block blocksize blockdim threads nthreads tpb");
  return telling > 0 &&
         telling + words_among(name, "size dim num n per x y z width height") == words_in(name).size();
}

}  // namespace

Meaning meaning_of(const std::string& name) {
  if (is_block_side(name)) return Meaning::kBlockSide;
  if (words_among(name, "blocks nblocks") > 0 && words_among(name, "per") == 0) return Meaning::kBlocks;
  // The first that fits wins, so that filter_width is no extent.
  constexpr std::array<std::pair<Meaning, std::string_view>, 7> kWords = {{
      {Meaning::kTile, "tile block per warp unroll vector"},
      {Meaning::kWindow, "radius filter mask halo border taps window kernel ksize"},
      {Meaning::kStride, "ld lda ldb ldc pitch stride"},
      {Meaning::kOffset, "offset start begin first"},
      {Meaning::kPasses, "steps nsteps iterations iters iter niter repeats reps passes"},
      {Meaning::kBins, "bins nbins buckets"},
      {Meaning::kExtent,
       "n m k w h d nx ny nz ni nj nk nnz size count len length num numel elements total width height depth "
       "rows "
       "nrows cols ncols columns dim dimx dimy dimz batch channels"},
  }};
  for (const auto& [meaning, list] : kWords) {
    if (words_among(name, list) > 0) return meaning;
  }
  return Meaning::kOther;
}

std::optional<size_t> axis_of(const std::string& name) {
  constexpr std::array<std::string_view, 3> kAxes = {"x nx dimx w width cols ncols columns",
                                                     "y ny dimy h height rows nrows m", "z nz dimz depth"};
  for (size_t axis = 0; axis < kAxes.size(); ++axis) {
    if (words_among(name, kAxes[axis]) > 0) return axis;
  }
  return std::nullopt;
}

bool sounds_plain(const std::string& name) {
  return words_among(name, "reference ref naive baseline simple plain gold") > 0;
}

}  // namespace runner::init
