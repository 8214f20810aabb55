// The cases of one variant at one size: a grid with an axis for each swept parameter, for the block and for
// the launch grid. It is addressed by number and never listed whole.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiment/sizes.h"

namespace runner {

// What the experiment asked for. Whatever it left open takes the variant's default.
struct Case {
  int64_t ordinal = 0;  // unique within the size
  std::string variant;
  Scope params;
  std::optional<Dim3> block;
  std::optional<LaunchShape> grid;
};

// Adds a variant's names to `names`. They read `chosen`, which must outlive their use.
void define_variant(const Variant& variant, const Case& chosen, Names& names);

class CaseGrid {
 public:
  // Ordinals start at `first`.
  CaseGrid(const Setting& setting, const Scope& sizes, const Selection& selection, int64_t first);
  CaseGrid(const CaseGrid&) = delete;
  CaseGrid& operator=(const CaseGrid&) = delete;

  int64_t first() const { return first_; }
  int64_t points() const { return points_; }  // before conditions
  const Variant& variant() const { return variant_; }

  // `index` is below points(); the last axis runs fastest.
  Case at(int64_t index);
  bool allows(int64_t index);

  // For each axis and each of its values, numbers that describe the value to a search.
  std::vector<std::vector<std::vector<double>>> features() const;

  // The condition that last ruled a case out.
  const std::optional<Expression>& obstacle() const { return obstacle_; }

 private:
  void choose(int64_t index);

  const Variant& variant_;
  std::vector<Expression> conditions_;
  std::vector<std::pair<std::string, std::vector<Value>>> params_;
  std::vector<Dim3> blocks_;
  std::vector<LaunchShape> grids_;
  int64_t first_ = 0, points_ = 1;
  Case chosen_;
  Names names_;
  std::optional<Expression> obstacle_;
};

}  // namespace runner
