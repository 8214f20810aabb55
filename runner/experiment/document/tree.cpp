// Builds the tree from the parser's events, so that limits hold while it grows.
#include "experiment/document/tree.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/node/node.h>  // or clang-tidy takes the next header's YAML::Node for a misplaced runner::Node
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>

#include "base/ascii.h"
#include "base/text.h"
#include "experiment/document/commas.h"
#include "experiment/document/mistakes.h"

namespace runner::document {
namespace {

// Both count the copies that anchors and aliases make.
constexpr size_t kMostNodes = 200'000;
constexpr size_t kMostBytes = size_t{16} << 20;

bool is_merge_key(const Node& key) { return key.scalar == "<<" && !key.quoted; }

// A list or map that has not ended yet.
struct Open {
  Node node;
  YAML::anchor_t anchor = YAML::NullAnchor;
  bool flow = false;
  std::optional<Node> key;  // waits for its value
  std::map<std::string, long long> key_lines;
  std::optional<size_t> merge;  // the index of the value of <<
};

// A map's own keys win over merged ones, and earlier merged maps over later ones.
void expand_merge(Open& map) {
  std::vector<Node>& items = map.node.items;
  const auto place = items.begin() + static_cast<ptrdiff_t>(*map.merge);
  Node merged = std::move(*place);
  const Location at = merged.key_at;
  std::vector<Node> added;
  const auto add_from = [&](Node& other) {
    if (!other.is_map()) throw InputError(at, "<< merges a map, or a list of maps", "write <<: *name");
    for (Node& item : other.items) {
      if (map.key_lines.emplace(item.key, 0).second) added.push_back(std::move(item));
    }
  };
  if (merged.is_list()) {
    for (Node& other : merged.items) add_from(other);
  } else {
    add_from(merged);
  }
  items.insert(items.erase(place), std::move_iterator(added.begin()), std::move_iterator(added.end()));
}

class Builder : public YAML::EventHandler {
 public:
  explicit Builder(const Source& source) : source_(source) {}

  Node root() && {
    if (!root_) throw InputError(source_.whole(), "there is nothing in it but blanks and comments");
    return std::move(*root_);
  }

  size_t offset_of(const YAML::Mark& mark) const {
    return std::min(static_cast<size_t>(mark.pos), source_.content().size());
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    const size_t offset = offset_of(mark);
    const bool marker = source_.rest_of_line(offset).starts_with("---");
    if (root_ && (!marker || source_.next_token(offset + 3) < source_.content().size())) {
      throw stray_document(source_, root_offset_, offset);
    }
  }

  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t /*anchor*/) override {
    const size_t offset = offset_of(mark);
    if (open_.empty()) {
      if (offset == source_.content().size()) return;
      if (source_.content()[offset] == ',') throw stray_document(source_, offset, offset);
      throw InputError(source_.at(offset), "the value is empty", "give a value");
    }
    const Open& parent = open_.back();
    if (parent.key) throw empty_value(source_, offset, *parent.key, parent.flow);
    if (parent.node.is_map())
      throw InputError(source_.at(offset), "a key is missing or null here", "write 'key: value'");
    throw InputError(parent.flow ? source_.at(offset) : parent.node.at,
                     text("item {} of this list is an empty value", parent.node.items.size() + 1),
                     "give a value, or remove the item");
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const Location at = source_.at(offset_of(mark));
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end())
      throw InputError(at, "this alias is inside the value that it stands for", "write the value out");
    count_copy(found->second, open_.size(), at);
    add(found->second, YAML::NullAnchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    size_t offset = value_offset(mark);
    Node node{.scalar = restore_commas(value), .quoted = tag != "?"};
    const char first = char_at(source_.content(), offset);
    if (first == '\'' || first == '"') {
      check_quoted(source_, offset++, block_column());
    } else if (!node.quoted) {
      check_plain(source_, offset, node.scalar,
                  !open_.empty() && open_.back().node.is_list() && !open_.back().flow);
    }
    node.at = source_.at(offset);
    if (node.scalar.contains({"\0", 1})) throw InputError(node.at, "a value cannot hold a NUL character");
    count(node, open_.size(), node.at);
    add(std::move(node), anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(Node::Kind::kList, mark, anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(Node::Kind::kMap, mark, anchor, style);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  // Where a value starts, after any anchor. A tag is refused: in `!a`, it is a condition that YAML would
  // drop.
  size_t value_offset(const YAML::Mark& mark) {
    const std::string_view content = source_.content();
    size_t offset = offset_of(mark);
    if (char_at(content, offset) == '&')
      offset = source_.next_token(std::min(content.find_first_of(" \t\n", offset), content.size()));
    if (char_at(content, offset) == '!') throw leading_tag(source_, offset);
    if (open_.empty()) root_offset_ = offset;
    return offset;
  }

  long long block_column() const {
    const auto block =
        std::find_if(open_.rbegin(), open_.rend(), [](const Open& open) { return !open.flow; });
    return block == open_.rend() ? 0 : block->node.at.column;
  }

  void count(const Node& node, size_t depth, const Location& at) {
    bytes_ += node.scalar.size() + node.key.size();
    if (depth > kDeepestNesting) throw InputError(at, text("values nest more than {} deep", kDeepestNesting));
    if (++nodes_ > kMostNodes || bytes_ > kMostBytes) {
      throw InputError(
          at,
          text("with its aliases written out, the file passes the limit of {} keys and values or {} MiB",
               kMostNodes, kMostBytes >> 20),
          "write long sweeps as {from: a, to: b, step: c}");
    }
  }

  void count_copy(const Node& node, size_t depth, const Location& at) {
    count(node, depth, at);
    for (const Node& item : node.items) count_copy(item, depth + 1, at);
  }

  void open(Node::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor, YAML::EmitterStyle::value style) {
    Node node{.kind = kind, .at = source_.at(value_offset(mark))};
    count(node, open_.size(), node.at);
    open_.push_back({std::move(node), anchor, style == YAML::EmitterStyle::Flow});
  }

  void close() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    if (closed.merge) expand_merge(closed);
    if (closed.flow && closed.node.is_list()) check_number_commas(closed.node);
    add(std::move(closed.node), closed.anchor);
  }

  void add(Node node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      count_copy(node, open_.size(), node.at);
      anchored_[anchor] = node;
    }
    if (open_.empty()) {
      root_ = std::move(node);
      return;
    }
    Open& parent = open_.back();
    if (parent.node.is_map() && !parent.key) return add_key(parent, std::move(node));
    if (parent.key) {
      if (is_merge_key(*parent.key)) parent.merge = parent.node.items.size();
      node.key = std::move(parent.key->scalar);
      node.key_at = parent.key->at;
      parent.key.reset();
    }
    parent.node.items.push_back(std::move(node));
  }

  static void add_key(Open& map, Node key) {
    if (!key.is_scalar())
      throw InputError(key.at, "a key cannot be a list or a map", "if this is text, put it in quotes");
    const auto [earlier, is_new] = map.key_lines.emplace(key.scalar, key.at.line);
    if (!is_new) {
      throw InputError(key.at, text("duplicate key '{}': line {} has it too", key.scalar, earlier->second),
                       is_merge_key(key) ? "merge several maps with <<: [*a, *b]" : "keep one of the two");
    }
    map.key = std::move(key);
  }

  const Source& source_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Node> anchored_;
  std::optional<Node> root_;
  size_t root_offset_ = 0;
  size_t nodes_ = 0, bytes_ = 0;
};

}  // namespace

Node read_tree(const Source& source, size_t start) {
  std::istringstream stream(std::string(start, ' ') + hide_inner_commas(source.content().substr(start)));
  Builder builder(source);
  try {
    YAML::Parser parser(stream);
    // The second call is there to refuse a second document.
    if (parser.HandleNextDocument(builder)) parser.HandleNextDocument(builder);
  } catch (const YAML::Exception& error) {
    throw syntax_error(source, builder.offset_of(error.mark), error.msg);
  }
  return std::move(builder).root();
}

}  // namespace runner::document
