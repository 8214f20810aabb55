#include "init/geometry.h"

#include <algorithm>

#include "base/ascii.h"
#include "base/text.h"
#include "init/meaning.h"

namespace runner::init {
namespace {

using FixedSides = std::array<std::optional<int64_t>, 3>;

std::string along(std::string_view built_in, size_t axis) { return text("{}.{}", built_in, "xyz"[axis]); }

size_t axes_used(const Tokens& body, std::string_view built_in) {
  size_t axes = 3;
  while (axes > 0 && !std::ranges::contains(body, along(built_in, axes - 1))) --axes;
  return axes;
}

// What `index` is multiplied by, in the first product that holds it.
Tokens factors_of(const Tokens& body, const std::string& index) {
  Tokens factors;
  for (size_t at = 0; at < body.size() && factors.empty(); ++at) {
    if (body[at] != index) continue;
    for (const size_t step : {size_t{1}, ~size_t{0}}) {
      const auto next = [&](size_t i) {
        for (i += step; token_at(body, i) == "(" || token_at(body, i) == ")";) i += step;
        return i;
      };
      for (size_t i = next(at); token_at(body, i) == "*"; i = next(next(i)))
        factors.emplace_back(token_at(body, next(i)));
    }
  }
  return factors;
}

std::optional<int64_t> number_of(std::string_view token, const Outline& outline) {
  if (const auto constant = outline.constants.find(std::string(token)); constant != outline.constants.end())
    return constant->second;
  const bool plain = !token.empty() && token.size() < 10 && leading_digits(token) == token.size();
  return plain ? std::optional(std::stoll(std::string(token))) : std::nullopt;
}

// The last side of the first array in static shared memory, which a block's side must usually match.
std::optional<int64_t> shared_side(const Tokens& body, const Outline& outline) {
  const auto side = std::find(std::ranges::find(body, "__shared__"), body.end(), "[");
  return body.end() - side > 2 && side[2] == "]" ? number_of(side[1], outline) : std::nullopt;
}

// The divisor in (blockIdx.x * blockDim.x + threadIdx.x) / 32, as with a warp for each row.
std::string team_in(const Tokens& body, const std::vector<Knob>& knobs, const Outline& outline) {
  const auto division = std::ranges::search(body, Tokens{"+", "threadIdx.x", ")", "/"});
  if (division.end() == body.end()) return "";
  const std::string& divisor = *division.end();
  if (const auto number = number_of(divisor, outline)) return std::to_string(*number);
  if (named(knobs, divisor) != nullptr) return divisor;
  return meaning_of(divisor) == Meaning::kTile ? "warp_size" : "";
}

Axis read_axis(size_t axis, const Tokens& body, const std::vector<Knob>& knobs, const Outline& outline,
               Geometry& geometry, FixedSides& fixed) {
  const Tokens factors = factors_of(body, along("blockIdx", axis));
  const auto is_extent = [](const std::string& factor) { return meaning_of(factor) == Meaning::kExtent; };
  if (std::ranges::contains(body, along("blockIdx", axis)) && std::ranges::all_of(factors, is_extent))
    return {.block_each = true};
  Axis found{.team = axis == 0 ? team_in(body, knobs, outline) : ""};
  // In blockIdx.x * TILE + threadIdx.x, the one factor is the block's side whatever its name.
  const bool alone = factors.size() == 1 && std::ranges::contains(body, along("threadIdx", axis)) &&
                     !std::ranges::contains(body, along("blockDim", axis));
  for (const std::string& factor : factors) {
    const bool is_side = meaning_of(factor) == Meaning::kBlockSide || alone;
    if (const auto number = number_of(factor, outline)) {
      if (is_side) fixed.at(axis) = number;
      if (!is_side) found.items.push_back(std::to_string(*number));
    } else if (named(knobs, factor) != nullptr) {
      if (is_side) geometry.sides.try_emplace(factor, axis);
      if (!is_side) found.items.push_back(factor);
    }
  }
  return found;
}

std::vector<Dim3> usual_blocks(size_t axes, bool square) {
  if (axes <= 1) return {{128, 1, 1}, {256, 1, 1}, {512, 1, 1}};
  if (axes == 2 && square) return {{8, 8, 1}, {16, 16, 1}, {32, 32, 1}};
  if (axes == 2) return {{16, 16, 1}, {32, 8, 1}, {64, 4, 1}};
  if (square) return {{4, 4, 4}, {8, 8, 8}};
  return {{8, 8, 4}, {32, 4, 2}, {64, 2, 2}};
}

}  // namespace

Geometry geometry_of(const KernelText& kernel, const std::vector<Knob>& knobs, const Outline& outline) {
  const Tokens& body = kernel.body;
  const size_t block_axes = std::max<size_t>(axes_used(body, "threadIdx"), 1);
  Geometry geometry{
      .one_block = axes_used(body, "blockIdx") == 0 && !std::ranges::contains(body, "this_grid"),
      .cooperative = std::ranges::contains(body, "this_grid") && std::ranges::contains(body, "sync"),
      .dynamic_shared = has_sequence(body, {"extern", "__shared__"})};
  for (const Knob& knob : knobs) {
    if (meaning_of(knob.name) == Meaning::kBlockSide)
      geometry.sides[knob.name] = axis_of(knob.name).value_or(0);
  }
  FixedSides fixed;
  for (const auto& [name, value] : outline.constants) {
    if (meaning_of(name) == Meaning::kBlockSide && std::ranges::contains(body, name))
      fixed.at(axis_of(name).value_or(0)) = value;
  }
  for (size_t axis = 0; axis < std::max(block_axes, axes_used(body, "blockIdx")); ++axis)
    geometry.axes.push_back(read_axis(axis, body, knobs, outline, geometry, fixed));
  // An array of 32 is more often one place for each warp.
  if (const auto side = shared_side(body, outline); side && !fixed[0] && geometry.sides.empty()) {
    if (block_axes > 1 || (*side > kWarpSize && *side % kWarpSize == 0)) fixed[0] = side;
  }

  const int64_t most_threads = kernel.most_threads.value_or(kMostThreadsPerBlock);
  geometry.sweep =
      usual_blocks(block_axes, std::ranges::contains(body, "__shared__") || geometry.sides.size() == 1);
  std::erase_if(geometry.sweep, [&](const Dim3& block) { return volume(block) > most_threads; });
  if (geometry.sweep.empty()) geometry.sweep = {{std::max<int64_t>(most_threads, 1), 1, 1}};
  geometry.block = geometry.sweep[geometry.sweep.size() / 2];
  if (!fixed[0]) return geometry;
  Dim3 block = {1, 1, 1};
  for (size_t axis = 0; axis < block_axes; ++axis)
    block.at(axis) = std::clamp<int64_t>(fixed.at(axis).value_or(*fixed[0]), 1, kMostThreadsPerBlock + 1);
  if (volume(block) <= most_threads) geometry.block = block;
  geometry.sweep.clear();
  return geometry;
}

int64_t first_value(const Knob& knob, const Geometry& geometry) {
  if (geometry.sides.contains(knob.name)) return geometry.block.at(geometry.sides.at(knob.name));
  if (knob.value) return *knob.value;
  if (meaning_of(knob.name) == Meaning::kBlocks) return 1024;
  if (meaning_of(knob.name) == Meaning::kBins) return 256;
  if (meaning_of(knob.name) == Meaning::kWindow) return 3;
  // Macros often constrain each other, and ones satisfy most such rules.
  return knob.is_macro ? 1 : 4;
}

}  // namespace runner::init
