#include "experiment/document.h"

#include <algorithm>
#include <span>

#include "base/files.h"
#include "base/text.h"
#include "experiment/document/tree.h"

namespace runner {
namespace {

void check_size(const std::string& content, const std::string& shown_name) {
  constexpr size_t kLargest = size_t{1} << 20;
  if (content.size() <= kLargest) return;
  throw InputError(text("{} is larger than the limit of {} MiB for a YAML file", shown_name, kLargest >> 20),
                   "keep data in a file of its own, and name it with {file: PATH}");
}

struct Key {
  std::string name;
  Location at;
};

void set(Node& parent, std::span<const Key> path, const Node& value) {
  const Key& key = path.front();
  if (parent.is_list() && !parent.items.empty()) {
    for (Node& item : parent.items) set(item, path, value);
    return;
  }
  if (!parent.is_map()) {
    throw InputError(key.at,
                     text("cannot set '{}': what comes before it is not a map or a list of maps", key.name),
                     "set the whole value, as in launch.block=[128, 256]");
  }
  auto item = std::ranges::find(parent.items, key.name, &Node::key);
  if (item == parent.items.end()) {
    item = parent.items.insert(item,
                               {.kind = Node::Kind::kMap, .at = key.at, .key = key.name, .key_at = key.at});
  }
  if (path.size() > 1) return set(*item, path.subspan(1), value);
  *item = value;
  item->key = key.name;
  item->key_at = key.at;
}

}  // namespace

const Node* Node::find(std::string_view name) const {
  const auto found = std::ranges::find(items, name, &Node::key);
  return is_map() && found != items.end() ? &*found : nullptr;
}

Node load_document(const std::filesystem::path& path, const std::string& shown_name) {
  std::string content;
  read_pieces(path, [&](std::string_view piece) { check_size(content += piece, shown_name); });
  return parse_document(content, shown_name);
}

Node parse_document(const std::string& content, const std::string& shown_name) {
  check_size(content, shown_name);
  return document::read_tree(document::Source(content, shown_name));
}

void apply_override(Node& root, const std::string& assignment) {
  constexpr const char* kMend = "write --set KEY=VALUE, as in --set sizes.n=2**24";
  const document::Source source(assignment, "--set");
  const size_t equals = source.rest_of_line(0).find('=');
  if (equals == std::string_view::npos) throw InputError(source.at(0), "there is no = in it", kMend);
  if (source.next_token(equals + 1) == source.content().size()) {
    throw InputError(source.at(equals + 1), "the value is empty", kMend);
  }
  std::vector<Key> path;
  size_t offset = 0;
  for (const std::string& part : split(source.content().substr(0, equals), '.')) {
    if (trim(part).empty()) throw InputError(source.at(offset), "a key is missing here", kMend);
    if (path.size() == document::kDeepestNesting)
      throw InputError(source.at(offset), "the path is too long", kMend);
    path.push_back({std::string(trim(part)), source.at(offset)});
    offset += part.size() + 1;
  }
  set(root, path, document::read_tree(source, equals + 1));
}

}  // namespace runner
