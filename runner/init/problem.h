// The sizes, values and buffers that let a kernel run. Nothing in a signature says how long a buffer is, so
// the counts err on the large side.
#pragma once

#include <set>

#include "init/signature.h"

namespace runner::init {

// One "key: value  # remark" of the file.
struct Line {
  std::string name, value, remark;
};

// Gives out names that clash neither with each other nor with those that expressions know.
class NamePool {
 public:
  NamePool();
  std::string take(std::string wanted);

 private:
  std::set<std::string> taken_;
};

struct Problem {
  NamePool names;
  std::vector<Line> sizes, lets, buffers;
  std::string arguments;
  std::map<std::string, std::string> knob_sizes;  // the size that stands for a knob
  Tokens cover;                                   // the elements along each axis
  bool has_margin = false;
};

// The signatures have the same parameters; the first decides what the others leave in doubt.
Problem problem_of(const std::vector<Signature>& signatures, const Outline& outline);

}  // namespace runner::init
