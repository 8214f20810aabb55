#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <ostream>
#include <string>

namespace runner {

using OrderedJson = nlohmann::ordered_json;

// A compiler's message may hold bytes that are not UTF-8; they become U+FFFD.
inline std::string json_text(const OrderedJson& value) {
  return value.dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
}

template <class T>
OrderedJson or_null(const std::optional<T>& value) {
  return value ? OrderedJson(*value) : OrderedJson();
}

// A stored JSON member as an object; an empty one where it is none.
inline OrderedJson stored_object(const std::string& json) {
  OrderedJson value = OrderedJson::parse(json, nullptr, false);
  return value.is_object() ? value : OrderedJson::object();
}

// Writes an array one element a line, so that it is never held whole.
class JsonArray {
 public:
  explicit JsonArray(std::ostream& out) : out_(out) {}

  // The stream, ready for the next element's text.
  std::ostream& next() { return out_ << (std::exchange(empty_, false) ? "[\n" : ",\n"); }
  void add(const OrderedJson& element) { next() << json_text(element); }
  void close() { out_ << (empty_ ? "[]" : "\n]"); }

 private:
  std::ostream& out_;
  bool empty_ = true;
};

// Writes an object without its closing brace, then the key of one more member.
inline void open_json_object(std::ostream& out, const OrderedJson& members, const std::string& next_key) {
  std::string head = json_text(members);
  head.pop_back();
  out << head << (members.empty() ? "" : ",") << json_text(next_key) << ':';
}

}  // namespace runner
