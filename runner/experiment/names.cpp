#include "experiment/names.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace runner {

void Names::define(const std::string& name, Compute compute) {
  scope_.erase(name);
  definitions_[name] = {std::move(compute)};
}

void Names::define(const std::vector<Definition>& definitions) {
  for (const Definition& definition : definitions) {
    define(definition.name, [value = definition.value](Names& names) { return names.evaluate(value); });
  }
}

const Scope& Names::for_reading(const Expression& expression) {
  for (const std::string& name : expression.names()) {
    if (name.starts_with("count(")) {
      // In if(has_file(b), count(b), 8), the count of a buffer without a file may depend on this very value.
      const std::string guard = "has_file" + name.substr(name.find('('));
      if (std::ranges::contains(expression.names(), guard) && knows(guard) &&
          value_of(guard) == Value(int64_t{0}))
        continue;
    }
    resolve(name, expression.location());
    // Refused here, where the names that are not worked out yet can be suggested too.
    if (!scope_.contains(name)) {
      std::vector<std::string> known = keys_of(definitions_);
      for (const auto& [other, value] : scope_) {
        if (!definitions_.contains(other) && value != Value(other)) known.push_back(other);
      }
      std::erase_if(known,
                    [&](const std::string& other) { return other.contains("(") != name.contains("("); });
      Location at = expression.location();
      if (const size_t offset = expression.source().find(name); offset != std::string::npos) {
        at.column += static_cast<long long>(offset);
      }
      throw InputError(at, text("unknown name '{}'", name), suggest(name, known));
    }
  }
  return scope_;
}

const Value& Names::value_of(const std::string& name) {
  resolve(name, {});
  return scope_.at(name);
}

const Scope& Names::complete() {
  for (const auto& [name, entry] : definitions_) resolve(name, {});
  return scope_;
}

void Names::reset() {
  forget_from(0);
  in_progress_.clear();
}

Names Names::copy() const {
  Names other(scope_);
  other.definitions_ = definitions_;
  return other;
}

void Names::remember(const std::string& name, Value value, size_t level) {
  definitions_.at(name).level = level;
  worked_out_.push_back({scope_.emplace(name, std::move(value)).first, level});
}

void Names::assume(const std::string& name, Value value, size_t level) {
  forget_from(level);
  remember(name, std::move(value), level);
}

void Names::forget_from(size_t level) {
  const auto stale =
      std::ranges::partition(worked_out_, [&](const Result& result) { return result.level < level; });
  for (const Result& result : stale) scope_.erase(result.value);
  worked_out_.erase(stale.begin(), stale.end());
}

void Names::resolve(const std::string& name, const Location& used_at) {
  const auto definition = definitions_.find(name);
  if (definition == definitions_.end()) return;
  if (!scope_.contains(name)) work_out(name, definition->second.compute, used_at);
  level_read_ = std::max(level_read_, definition->second.level);
}

void Names::work_out(const std::string& name, const Compute& compute, const Location& used_at) {
  constexpr size_t kDeepest = 200;
  if (std::ranges::contains(in_progress_, name)) {
    throw InputError(used_at,
                     text("'{}' depends on itself: {} -> {}", name, join(in_progress_, " -> "), name),
                     "give one of them a plain value");
  }
  if (in_progress_.size() == kDeepest) {
    throw InputError(used_at, text("names depend on each other more than {} deep", kDeepest),
                     "shorten the chain");
  }
  in_progress_.push_back(name);
  const size_t read_before = std::exchange(level_read_, 0);
  Value value = compute(*this);
  in_progress_.pop_back();
  remember(name, std::move(value), std::exchange(level_read_, read_before));
}

}  // namespace runner
