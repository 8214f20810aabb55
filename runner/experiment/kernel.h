// A kernel file, checked for everything that does not depend on sizes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiment/buffers.h"

namespace runner {

// A size, parameter or derived value.
struct Definition {
  std::string name;
  Expression value;
  bool takes_words = false;
  std::vector<std::string> choices;  // where the kernel lists the words
};

struct Variant {
  std::string name;
  Location at;
  DeviceKind device = DeviceKind::kCuda;
  bool by_default = true;
  std::vector<Definition> params, lets;
  std::vector<Node> choices;  // each a sweep
  Expression minimize;
  std::vector<Node> defines;
  std::vector<std::string> options, libraries;
  LaunchShape block, grid;
  bool takes_block = false, takes_grid = false;  // from an experiment's `launch`
  std::vector<Expression> conditions;
  std::vector<BufferSpec> buffers;
  StepLists lists;
};

struct Kernel {
  std::string name, description;
  std::vector<Definition> sizes, lets;
  std::vector<BufferSpec> buffers;
  std::optional<Expression> bytes, flops, items;
  std::vector<std::string> references;
  std::optional<ToleranceSpec> tolerance;
  std::vector<Variant> variants;
};

Kernel load_kernel(const Node& node, const Folder& folder, const std::string& default_name);

// `node` as a value of the size or parameter `definition`: a word where its default is one, else an
// expression.
Expression setting_of(const Node& node, const Definition& definition);

// The facts that expressions can read, with the names of types and kinds of memory as words.
Scope base_scope(const DeviceFacts& device);

}  // namespace runner
