#include <rapidcheck.h>

#include "experiment/document_outline.h"
#include "support/support.h"

namespace runner {
namespace {

int any_below(int end) { return *rc::gen::resize(100, rc::gen::inRange(0, end)); }

Node any_tree(int depth) {
  Node node{.kind = static_cast<Node::Kind>(depth == 0 ? 0 : any_below(3))};
  if (node.is_scalar()) {
    const std::vector<std::string> scalars = {"1",
                                              "256",
                                              "-2 * n",
                                              "a < b",
                                              "c > d",
                                              "a<b",
                                              "c>d",
                                              "1<<20",
                                              "n>>2",
                                              "k<float, 4>",
                                              "k<a<b,c>, 2>",
                                              "min(T, max(a, b))",
                                              "if(d == 'up', 1, 'x')",
                                              "it's",
                                              "é"};
    node.scalar = scalars[any_below(static_cast<int>(scalars.size()))];
    return node;
  }
  for (int i = any_below(5); i > 0; --i) node.items.emplace_back(any_tree(depth - 1)).key = text("k{}", i);
  return node;
}

std::string flow(const Node& node) {
  if (node.is_scalar()) return any_below(5) == 0 ? '"' + node.scalar + '"' : node.scalar;
  std::vector<std::string> parts;
  parts.reserve(node.items.size());
  for (const Node& item : node.items) parts.push_back((node.is_map() ? item.key + ": " : "") + flow(item));
  const std::string inside = join(parts, any_below(4) == 0 ? ", # (why, it's <so\n          " : ", ");
  return node.is_map() ? "{" + inside + "}" : "[" + inside + "]";
}

// Block and flow styles, mixed at random.
std::string written(const Node& node, size_t indent) {
  if (node.items.empty() || any_below(2) == 0) return flow(node);
  std::string lines;
  for (const Node& item : node.items) {
    lines += text("\n{}{} {}", std::string(indent, ' '), node.is_map() ? item.key + ":" : "-",
                  written(item, indent + 2));
  }
  return lines;
}

bool places_hold_their_scalars(const Node& node, const std::vector<std::string>& lines) {
  if (node.is_scalar()) return lines.at(node.at.line - 1).substr(node.at.column - 1).starts_with(node.scalar);
  return std::ranges::all_of(node.items,
                             [&](const Node& item) { return places_hold_their_scalars(item, lines); });
}

}  // namespace

TEST_CASE("a tree reads back as it was written, in any style, with each scalar at its place") {
  CHECK(rc::check([](bool crlf) {
    const Node tree = any_tree(3);
    const std::vector<std::string> lines = split(written(tree, 0), '\n');
    const std::string content = join(lines, crlf ? "\r\n" : "\n");
    RC_LOG() << content;
    const Node read = parse_document(content, "a.yaml");
    RC_ASSERT(test::outline(read) == test::outline(tree));
    RC_ASSERT(places_hold_their_scalars(read, lines));
  }));
}

}  // namespace runner
