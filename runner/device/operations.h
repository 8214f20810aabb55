// Steps with every address and number worked out.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "data/types.h"
#include "device/facts.h"

namespace runner {

struct TensorMap {
  View view;
  std::vector<int64_t> shape, box;  // slowest axis first
  int64_t swizzle = 0;
};

struct Launch {
  size_t unit = 0, entry = 0;
  Dim3 block{};
  std::optional<Dim3> grid;  // none: as many blocks as fit on the device at once
  int64_t shared = 0;
  bool cooperative = false, overlap = false;
  std::optional<int64_t> carveout;
  std::optional<Dim3> cluster;
  std::vector<std::variant<std::string, TensorMap>> arguments;  // a string holds a parameter's bytes
};

struct Call {
  size_t unit = 0;
  std::string function;
  std::vector<std::variant<void*, int64_t, double>> arguments;
};

struct Copy {
  struct Variable {
    size_t unit = 0, entry = 0;
  };

  View from;
  std::variant<void*, Variable> to;
};

struct Fill {
  View view;
  Bits value = 0;
};

using Operation = std::variant<Launch, Call, Copy, Fill>;

// A list of steps with its loops unrolled. Passes that are alike share their operations.
struct Sequence {
  std::vector<Operation> operations;
  std::vector<uint32_t> order;
};

}  // namespace runner
