#include "experiment/buffer_plan.h"

#include <algorithm>

#include "base/hash.h"
#include "data/pieces.h"
#include "experiment/fields.h"

namespace runner {
namespace {

constexpr int64_t kMostElements = int64_t{1} << 56;

size_t word_among(const Expression& expression, Names& names, const std::string& what,
                  const std::vector<std::string>& words) {
  try {
    return index_among(to_string(names.evaluate(expression)), expression.location(), what, words);
  } catch (const InputError&) {
    // A misspelt word deserves the list of words, not that of all names.
    if (is_identifier(expression.source()) && !names.knows(expression.source())) {
      index_among(expression.source(), expression.location(), what, words);
    }
    throw;
  }
}

Type type_of(const BufferSpec& buffer, Names& names) {
  return static_cast<Type>(word_among(buffer.type, names, "type", type_names()));
}

const FileSpec* file_of(const BufferSpec& buffer) { return std::get_if<FileSpec>(&buffer.init); }

Shape shape_of(const BufferSpec& buffer, DataFiles& files, Names& names) {
  if (buffer.shape.empty()) {
    const FileSpec* file = file_of(buffer) != nullptr || !buffer.expect ? file_of(buffer) : &*buffer.expect;
    if (file == nullptr)
      throw InputError(buffer.at, text("'{}' has no size", buffer.name),
                       "add 'count: n' or 'shape: [ny, nx]'");
    return files.shape(file->file, type_of(buffer, names));
  }
  Shape shape;
  int64_t count = 1;
  for (const Expression& axis : buffer.shape) {
    shape.push_back(integer_within(axis, names.for_reading(axis), text("the size of '{}'", buffer.name),
                                   buffer.role == Role::kScratch ? 0 : 1));
    if (__builtin_mul_overflow(count, shape.back(), &count) || count > kMostElements) {
      throw InputError(axis.location(), text("'{}' has more than 2**56 elements", buffer.name),
                       "make it smaller");
    }
  }
  return shape;
}

void check_fit(const FileSpec& file, const BufferPlan& plan, DataFiles& files) {
  const Shape& found = files.shape(file.file, plan.type);
  const auto squeezed = [](Shape shape) {
    std::erase(shape, 1);
    return shape;
  };
  const bool reshaped = squeezed(found).size() > 1 && squeezed(found).size() == squeezed(plan.shape).size() &&
                        squeezed(found) != squeezed(plan.shape);
  if (element_count(found) != plan.count || reshaped) {
    throw InputError(
        file.at,
        text("this file has {} values (shape [{}]), but '{}' has {} (shape [{}])", element_count(found),
             fmt::join(found, ", "), plan.name, plan.count, fmt::join(plan.shape, ", ")),
        text("set the sizes to match the file; a size may be count({})", plan.name));
  }
  if (file.file.format == Format::kRodinia && plan.shape.size() != 3) {
    throw InputError(file.at, "a rodinia file needs a buffer with three axes",
                     "give it 'shape: [nz, ny, nx]'");
  }
}

Generator plan_generator(const GeneratorSpec& spec, const BufferSpec& buffer, const BufferPlan& plan,
                         uint64_t seed, Names& names) {
  using Kind = Generator::Kind;
  Generator generator{.kind = spec.kind};
  if (spec.kind == Kind::kIota) {
    if (is_real(plan.type) && !encode(plan.type, plan.count)) {
      throw InputError(buffer.at,
                       text("iota does not fit: {} cannot hold {}", name_of(plan.type), plan.count),
                       "use a wider type");
    }
    return generator;
  }
  const Expression& first = spec.arguments.front();
  const Expression& last = spec.arguments.back();
  if (spec.kind == Kind::kConstant && std::ranges::contains(first.names(), first.source()) &&
      !names.knows(first.source())) {
    throw InputError(
        first.location(), text("'{}' is no way to fill a buffer", first.source()),
        "write a number, iota, {uniform: [a, b]}, {normal: [mean, sd]} or {file: PATH, format: F}");
  }
  names.for_reading(first);
  const Scope& scope = names.for_reading(last);
  generator.first = element_of(first, scope, plan.type);
  if (spec.kind == Kind::kConstant) return generator;

  element_of(last, scope, plan.type);
  generator.seed = derive_seed(seed, plan.name);
  generator.offset = first.real(scope);
  generator.scale = last.real(scope) - (spec.kind == Kind::kUniform ? generator.offset : 0);
  if (generator.scale < 0 || !std::isfinite(generator.scale)) {
    throw InputError(last.location(), "this distribution has no valid width",
                     "write uniform: [low, high] or normal: [mean, sd]");
  }
  if (is_real(plan.type)) return generator;
  if (spec.kind == Kind::kNormal) {
    throw InputError(first.location(), text("'normal' gives reals, and '{}' holds integers", plan.name),
                     "use 'uniform'");
  }
  generator.first = first.integer(scope);
  generator.values = static_cast<Bits>(last.integer(scope)) - generator.first + 1;
  return generator;
}

std::string describe_call(const CallStep& call, const std::string& self, DataFiles& files, Names& names) {
  std::string description = text("{} {}", call.function.name, files.hash(call.function.source));
  for (const Argument& argument : call.arguments) {
    const auto* place = std::get_if<Place>(&argument.value);
    const Expression& value = place != nullptr ? place->offset : std::get<Expression>(argument.value);
    description += text(" {}+{}", place != nullptr ? place->buffer : self, to_string(names.evaluate(value)));
  }
  return description;
}

// About a hundred roundings of a float32 or float64, and a few of a 16-bit real.
double default_tolerance(Type type) {
  if (type == Type::kFloat16) return 2e-3;
  if (type == Type::kBfloat16) return 1.6e-2;
  return type == Type::kFloat32 ? 1e-5 : 1e-12;
}

}  // namespace

Bits element_of(const Expression& expression, const Scope& scope, Type type) {
  const Value value = expression.evaluate(scope);
  const auto* integer = std::get_if<int64_t>(&value);
  if (const auto bits = integer != nullptr ? encode(type, *integer) : encode(type, expression.real(scope)))
    return *bits;
  throw InputError(expression.location(), text("{} cannot hold {}", name_of(type), to_string(value)),
                   "change the value or the type");
}

void define_counts(const std::vector<BufferSpec>& buffers, DataFiles& files, Names& names) {
  for (const BufferSpec& buffer : buffers) {
    const FileSpec* file = file_of(buffer);
    names.define(text("has_file({})", buffer.name),
                 [file](Names&) { return Value(int64_t{file != nullptr}); });
    names.define(text("count({})", buffer.name), [file, &buffer, &files](Names& known) {
      return Value(element_count(file != nullptr ? files.shape(file->file, type_of(buffer, known))
                                                 : shape_of(buffer, files, known)));
    });
  }
}

BufferPlan plan_buffer(const BufferSpec& buffer, uint64_t seed, DataFiles& files, Names& names) {
  BufferPlan plan{.name = buffer.name,
                  .type = type_of(buffer, names),
                  .shape = shape_of(buffer, files, names),
                  .role = buffer.role,
                  .memory = static_cast<Memory>(word_among(buffer.memory, names, "memory", memory_names()))};
  plan.count = element_count(plan.shape);
  const std::string origin = std::visit(
      Overloaded{
          [&](std::monostate) {
            if (buffer.role == Role::kOut || buffer.role == Role::kScratch) return std::string();
            throw InputError(
                buffer.at, text("the input '{}' has no 'init'", buffer.name),
                "add one, such as 'init: {uniform: [0, 1]}', or give it 'role: out' or 'role: scratch'");
          },
          [&](const GeneratorSpec& spec) {
            const Generator made = plan_generator(spec, buffer, plan, seed, names);
            plan.init = made;
            return text("{} {} {} {} {} {}", static_cast<int>(made.kind), made.seed, made.first, made.values,
                        made.offset, made.scale);
          },
          [&](const FileSpec& file) {
            check_fit(file, plan, files);
            plan.init = file.file;
            return text("{} {}", files.hash(file.file.path), static_cast<int>(file.file.format));
          },
          [&](const CallStep& call) {
            plan.init = call;
            return describe_call(call, buffer.name, files, names);
          }},
      buffer.init);
  plan.contents = text("{} {} [{}] {}", plan.name, name_of(plan.type), fmt::join(plan.shape, " "), origin);
  return plan;
}

Check plan_check(const BufferSpec& buffer, const BufferPlan& plan, const std::optional<ToleranceSpec>& shared,
                 DataFiles& files, Names& names) {
  Check check{.buffer = plan, .at = buffer.at};
  if (buffer.expect) {
    check_fit(*buffer.expect, plan, files);
    check.expect = buffer.expect->file;
  }
  if (!is_real(plan.type)) return check;
  if (const auto& stated = buffer.tolerance ? buffer.tolerance : shared) {
    check.rel = stated->rel.real(names.for_reading(stated->rel));
    check.abs = stated->abs;
    check.at = stated->at;
    if (check.rel < 0)
      throw InputError(stated->rel.location(), "a tolerance cannot be negative", "write 'rel: 1e-6'");
  } else {
    check.rel = default_tolerance(plan.type);
    check.abs = Expression(text("{} * rms", check.rel), buffer.at);
  }
  return check;
}

}  // namespace runner
