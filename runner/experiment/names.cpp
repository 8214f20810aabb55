#include "experiment/names.h"

#include "base/text.h"

namespace runner {

void Names::define(const std::string& name, Compute compute) {
  scope_.erase(name);
  definitions_[name] = std::move(compute);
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
      if (has(expression.names(), guard) && knows(guard) && value_of(guard) == Value(int64_t{0})) continue;
    }
    resolve(name, expression.location());
    // Refused here, where the names that are not worked out yet can be suggested too.
    if (!scope_.contains(name)) {
      std::vector<std::string> known = keys_of(definitions_);
      for (const auto& [other, value] : scope_) {
        if (!definitions_.contains(other) && value != Value(other)) known.push_back(other);
      }
      std::erase_if(known,
                    [&](const std::string& other) { return contains(other, "(") != contains(name, "("); });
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
  for (const auto& [name, compute] : definitions_) resolve(name, {});
  return scope_;
}

void Names::reset() {
  for (const auto& entry : worked_out_) scope_.erase(entry);
  worked_out_.clear();
  in_progress_.clear();
}

void Names::resolve(const std::string& name, const Location& used_at) {
  constexpr size_t kDeepest = 200;
  const auto definition = definitions_.find(name);
  if (definition == definitions_.end() || scope_.contains(name)) return;
  if (has(in_progress_, name)) {
    throw InputError(used_at,
                     text("'{}' depends on itself: {} -> {}", name, join(in_progress_, " -> "), name),
                     "give one of them a plain value");
  }
  if (in_progress_.size() == kDeepest) {
    throw InputError(used_at, text("names depend on each other more than {} deep", kDeepest),
                     "shorten the chain");
  }
  in_progress_.push_back(name);
  Value value = definition->second(*this);
  in_progress_.pop_back();
  worked_out_.push_back(scope_.emplace(name, std::move(value)).first);
}

}  // namespace runner
