#include "experiment/buffers.h"

#include "experiment/fields.h"

namespace runner {

FileSpec load_file(const Node& node, const Folder& folder) {
  const Node& name = path_node_of(node);
  const fs::path path = folder.existing_file(name);
  const auto format = format_of(node);
  if (!format) {
    throw InputError(
        name.at, text("the name '{}' does not tell its format", name.scalar),
        text("write {{file: {}, format: F}} with one of: {}", name.scalar, join(format_names(), ", ")));
  }
  return {{path, *format}, name.at};
}

const Node& path_node_of(const Node&&) = delete;
const Node& path_node_of(const Node& file) {
  if (file.is_map()) check_keys(file, "file");
  return file.is_map() ? required(file, "file", "data.npy") : file;
}

std::optional<Format> format_of(const Node& file) {
  if (const Node* format = file.find("format")) return choice_of<Format>(*format, format_names());
  return format_of_ending(scalar_of(path_node_of(file)));
}

InitSpec load_init(const Node& node, const std::string& buffer, const StepContext& context) {
  if (!node.is_map()) {
    if (scalar_of(node) == "iota") return GeneratorSpec{Generator::Kind::kIota, {}};
    if (format_of_ending(node.scalar)) return load_file(node, context.folder);
    return GeneratorSpec{Generator::Kind::kConstant, {expression_of(node)}};
  }
  check_keys(node, "init");
  if (node.find("file") != nullptr) return load_file(node, context.folder);
  if (node.find("call") != nullptr) {
    check_keys(node, "call step");
    CallStep call = load_call(node, {context.folder, context.buffers});
    if (node.find("args") == nullptr) {
      call.arguments = {{Place{buffer, {}, node.at}, node.at},
                        {Expression(text("count({})", buffer), node.at), node.at}};
    }
    return call;
  }
  const bool uniform = node.find("uniform") != nullptr;
  const Node* bounds = node.find(uniform ? "uniform" : "normal");
  if (bounds == nullptr || node.items.size() != 1 || !bounds->is_list() || bounds->items.size() != 2) {
    throw InputError(node.at, "this is no way to fill a buffer",
                     "write a number, iota, {uniform: [a, b]}, {normal: [mean, sd]}, {file: PATH} or {call: "
                     "F, source: PATH}");
  }
  return GeneratorSpec{uniform ? Generator::Kind::kUniform : Generator::Kind::kNormal,
                       expressions_of(bounds)};
}

ToleranceSpec load_tolerance(const Node& node) {
  check_keys(node, "tolerance");
  return {optional_expression(node, "rel").value_or(Expression()),
          optional_expression(node, "abs").value_or(Expression()), node.at};
}

BufferSpec load_buffer(const Node& node, const BufferSpec* base, const StepContext& context) {
  check_keys(node, "buffer");
  BufferSpec buffer = base != nullptr ? *base
                                      : BufferSpec{.name = node.key,
                                                   .type = expression_of(required(node, "type", "float32")),
                                                   .memory = Expression("'device'")};
  buffer.at = node.key_at;
  buffer.type = optional_expression(node, "type").value_or(buffer.type);
  buffer.memory = optional_expression(node, "memory").value_or(buffer.memory);
  if (const auto count = optional_expression(node, "count")) buffer.shape = {*count};
  if (const Node* shape = node.find("shape")) {
    if (node.find("count") != nullptr)
      throw InputError(shape->key_at, "this buffer has both 'count' and 'shape'", "keep one of them");
    buffer.shape = expressions_of(shape);
  }
  if (const Node* role = node.find("role"))
    buffer.role = choice_of<Role>(*role, {"in", "out", "inout", "scratch"});
  if (const Node* init = node.find("init")) buffer.init = load_init(*init, buffer.name, context);
  if (const Node* expect = node.find("expect")) buffer.expect = load_file(*expect, context.folder);
  if (const Node* tolerance = node.find("tolerance")) buffer.tolerance = load_tolerance(*tolerance);
  for (const char* key : {"expect", "tolerance"}) {
    if (node.find(key) != nullptr && !is_output(buffer.role)) {
      throw InputError(node.find(key)->key_at, text("only an output can have '{}'", key),
                       "add 'role: out' or 'role: inout'");
    }
  }
  return buffer;
}

}  // namespace runner
