// The keys of each kind of map in experiment and kernel files. A test holds them and the JSON Schemas
// together.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace runner {

inline std::map<std::string, std::vector<std::string>> all_keys() {
  return {
      {"experiment",
       {"name", "description", "kernel", "sizes", "variants", "launch", "params", "where", "search", "inputs",
        "expect", "save", "repetitions", "warmup", "cache", "timer", "timeout", "seed", "energy"}},
      {"selection", {"launch", "params", "where"}},
      {"launch", {"block", "grid"}},
      {"search", {"strategy", "budget", "time"}},
      {"range", {"from", "to", "step", "times"}},
      {"axes", {"x", "y", "z"}},
      {"file", {"file", "format"}},
      {"kernel",
       {"name", "description", "sizes", "let", "buffers", "bytes", "flops", "items", "reference", "tolerance",
        "variants"}},
      {"buffer", {"type", "count", "shape", "role", "memory", "init", "expect", "tolerance"}},
      {"init", {"uniform", "normal", "file", "format", "call", "source", "args"}},
      {"tolerance", {"rel", "abs"}},
      {"variant", {"description", "device", "default", "source", "params", "defines", "options",
                   "libraries",   "block",  "grid",    "where",  "let",    "choose",  "minimize",
                   "buffers",     "setup",  "before",  "steps",  "after",  "teardown"}},
      {"launch step", {"launch", "if", "source", "args", "cover", "block", "grid", "shared", "attributes"}},
      {"call step", {"call", "if", "source", "args"}},
      {"copy step", {"copy", "if", "source", "to", "count"}},
      {"fill step", {"fill", "if", "value", "count"}},
      {"repeat step", {"repeat", "if", "index", "steps", "swap"}},
      {"group step", {"if", "steps"}},
      {"attributes", {"cooperative", "cluster", "carveout", "overlap"}},
      {"argument", {"struct", "tensor_map"}},
      {"tensor_map", {"buffer", "shape", "box", "swizzle"}},
      {"symbol", {"symbol"}},
  };
}

}  // namespace runner
