// Buffers as a kernel file declares them.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "data/formats.h"
#include "experiment/steps.h"

namespace runner {

enum class Role { kIn, kOut, kInout, kScratch };

inline bool is_output(Role role) { return role == Role::kOut || role == Role::kInout; }

struct GeneratorSpec {
  Generator::Kind kind = Generator::Kind::kConstant;
  std::vector<Expression> arguments;
};

struct FileSpec {
  DataFile file;
  Location at;
};

using InitSpec = std::variant<std::monostate, GeneratorSpec, FileSpec, CallStep>;

struct ToleranceSpec {
  Expression rel, abs;
  Location at;
};

struct BufferSpec {
  std::string name;
  Location at;
  Expression type, memory;
  std::vector<Expression> shape;  // none: the file's
  Role role = Role::kIn;
  InitSpec init;
  std::optional<FileSpec> expect;
  std::optional<ToleranceSpec> tolerance;
};

// Keys that `node` leaves out come from `base`, the kernel's buffer of that name, where there is one.
BufferSpec load_buffer(const Node& node, const BufferSpec* base, const StepContext& context);
InitSpec load_init(const Node& node, const std::string& buffer, const StepContext& context);
FileSpec load_file(const Node& node, const Folder& folder);
ToleranceSpec load_tolerance(const Node& node);

// The format that {file: PATH, format: F} states, or that the name's ending implies.
std::optional<Format> format_of(const Node& file);
const Node& path_node_of(const Node& file);

}  // namespace runner
