// A case made concrete: all that a worker needs, and nothing of YAML. Loops stay loops, so steps keep their
// expressions, and `scope` holds every name in them but the loops' indices.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "compile/unit.h"
#include "experiment/buffers.h"

namespace runner {

struct BufferPlan {
  std::string name;
  Type type = Type::kUint8;
  Shape shape;
  int64_t count = 0;
  Role role = Role::kIn;
  Memory memory = Memory::kDevice;
  std::variant<std::monostate, Generator, DataFile, CallStep> init;
  std::string contents;  // the same for buffers that start with the same bytes
  bool common = false;   // all cases of the size use it as it is
};

struct Plan {
  Scope scope;
  std::vector<BufferPlan> buffers;
  std::vector<Unit> units;
  StepLists lists;
  bool needs_host_clock = false;
};

// How one output is judged.
struct Check {
  BufferPlan buffer;
  std::optional<DataFile> expect;
  double rel = 0;
  Expression abs;  // may read `rms` and buffers
  Location at;
};

// A plan with its units compiled.
struct Program {
  Plan plan;
  std::vector<Artifact> artifacts;
};

}  // namespace runner
