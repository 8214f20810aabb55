// Any bytes, as a file or as a --set, give a tree or an InputError. No key in a tree is there twice.
#include "experiment/document.h"

#include <cstdlib>

namespace {

void check(const runner::Node& node) {
  if (node.at.line < 1 || node.at.column < 1) std::abort();
  for (const runner::Node& item : node.items) {
    if (node.is_map() && node.find(item.key) != &item) std::abort();
    check(item);
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace runner;
  const std::string content(data, size);
  const bool is_override = content.starts_with('=');
  try {
    Node root = parse_document(is_override ? "{a: [{b: 1}, {c: []}], b: 2}" : content, "fuzz.yaml");
    if (is_override) apply_override(root, content.substr(1));
    check(root);
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
