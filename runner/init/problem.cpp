#include "init/problem.h"

#include <algorithm>

#include "base/text.h"
#include "experiment/kernel.h"
#include "init/meaning.h"

namespace runner::init {
namespace {

// Whether the kernel reads buffer[... + 1], as it does with the row starts of a sparse matrix.
bool reads_next(const Tokens& body, const std::string& buffer) {
  for (size_t i = 0; i < body.size(); ++i) {
    if (body[i] != buffer || token_at(body, i + 1) != "[") continue;
    const size_t end = closing(body, i + 1);
    if (token_at(body, end - 2) == "+" && token_at(body, end - 1) == "1") return true;
  }
  return false;
}

class ProblemMaker {
 public:
  ProblemMaker(const std::vector<Signature>& signatures, const Outline& outline)
      : signatures_(signatures), first_(signatures[0]), body_(first_.text.body), outline_(outline) {}

  Problem make() {
    problem_.arguments = name_slots(first_.slots);
    for (const Slot& slot : slots_) {
      if (slot.kind == Slot::Kind::kInteger && meaning_of(slot.name) == Meaning::kExtent) add_extent(slot);
    }
    if (extents_.empty()) add_extents_from_source();
    if (extents_.empty()) add_any_extent();
    set_extents();
    for (const Slot& slot : slots_) {
      if (slot.kind != Slot::Kind::kPointer && !std::ranges::contains(extents_, slot.name)) add_scalar(slot);
    }
    const std::string elements = count_elements();
    for (const Slot& slot : slots_) {
      if (slot.kind == Slot::Kind::kPointer) add_buffer(slot, elements);
    }
    return std::move(problem_);
  }

 private:
  // Gathers the numbers and pointers under their final names, and gives the list of arguments.
  std::string name_slots(const std::vector<Slot>& slots) {
    Tokens arguments;
    for (const Slot& slot : slots) {
      if (slot.kind == Slot::Kind::kStruct) {
        arguments.push_back(text("{{struct: {}}}", name_slots(slot.fields)));
      } else {
        arguments.push_back(slots_.emplace_back(slot).name = problem_.names.take(slot.name));
      }
    }
    return text("[{}]", join(arguments, ", "));
  }

  void add_extent(const Slot& slot) {
    extents_.push_back(slot.name);
    problem_.sizes.push_back({slot.name, size_of(slot.type) < 4 ? "64" : ""});
  }

  void add_extents_from_source() {
    constexpr int64_t kLeast = 64;
    for (const Knob& knob : first_.knobs) {
      if (knob.is_type || meaning_of(knob.name) != Meaning::kExtent || knob.value.value_or(kLeast) < kLeast)
        continue;
      extents_.push_back(problem_.knob_sizes[knob.name] = problem_.names.take(knob.name));
      problem_.sizes.push_back({extents_.back(), knob.value ? std::to_string(*knob.value) : ""});
    }
    for (const auto& [name, value] : outline_.constants) {
      if (meaning_of(name) != Meaning::kExtent || value < kLeast || !std::ranges::contains(body_, name))
        continue;
      extents_.push_back(problem_.names.take(name));
      problem_.lets.push_back({extents_.back(), std::to_string(value), "as the source fixes it"});
    }
  }

  void add_any_extent() {
    const auto unexplained = std::ranges::find_if(slots_, [](const Slot& slot) {
      return slot.kind == Slot::Kind::kInteger && meaning_of(slot.name) == Meaning::kOther;
    });
    add_extent(unexplained != slots_.end() ? *unexplained : Slot{problem_.names.take("n")});
  }

  // Orders the extents by axis, repeats the last where the data has more axes, and gives them values.
  void set_extents() {
    const auto rank = [](const std::string& name) {
      return 2 * axis_of(name).value_or(0) + (axis_of(name) ? 0 : name == "n" || name == "N" ? 1 : 6);
    };
    sides_ = extents_;
    std::ranges::stable_sort(sides_, {}, rank);
    size_t axes = 1;
    for (const Signature& signature : signatures_) axes = std::max(axes, signature.geometry.axes.size());
    const bool row_each = first_.geometry.axes[0].block_each;
    const bool square = row_each || has_sequence(body_, {"*", sides_[0], "+"}) ||
                        has_sequence(body_, {sides_[0], "*", sides_[0]});
    sides_.resize(std::max({sides_.size(), axes, size_t{square ? 2U : 1U}}), Tokens(sides_).back());
    is_product_ = sides_.size() == 3 && axes < 3 &&
                  std::ranges::all_of(
                      sides_,
                      [](const std::string& name) {
                        return name.size() == 1 && std::string_view("mnkMNK").contains(name);
                      }) &&
                  extents_.size() == 3;

    const size_t dimensions = is_product_ ? 2 : sides_.size();
    const Tokens values = {"2**22", "1024", "128", "64", "32"};
    for (Line& size : problem_.sizes) {
      if (size.value.empty()) size.value = dimensions <= values.size() ? values[dimensions - 1] : "8";
    }
    problem_.cover = sides_;
    if (axes == 1) problem_.cover = {row_each ? sides_[1] : flat_cover()};
  }

  // A thread for each element where the kernel takes its index apart, else for each of what it counts first.
  std::string flat_cover() const {
    for (const std::string& side : sides_) {
      const bool divides = has_sequence(body_, {"/", side}) || has_sequence(body_, {"%", side});
      const bool multiplies =
          std::ranges::any_of(sides_, [&](auto& other) { return has_sequence(body_, {side, "*", other}); });
      if (divides || multiplies)
        return is_product_ ? text("{} * {}", sides_[0], sides_[1]) : join(sides_, " * ");
    }
    const auto first = std::ranges::find_first_of(body_, sides_);
    return first != body_.end() ? *first : sides_[0];
  }

  void add_scalar(const Slot& slot) {
    const Meaning meaning = meaning_of(slot.name);
    if (slot.kind == Slot::Kind::kReal) {
      problem_.lets.push_back({slot.name, "0.5"});
    } else if (slot.kind == Slot::Kind::kFlag || meaning == Meaning::kOffset) {
      problem_.lets.push_back({slot.name, "0"});
    } else if (meaning == Meaning::kStride && sides_.size() > 1) {
      has_strides_ = true;
      problem_.lets.push_back({slot.name, is_product_ ? text("max({})", join(sides_, ", ")) : sides_[0]});
    } else if (meaning == Meaning::kBins && size_of(slot.type) > 1) {
      extents_.push_back(slot.name);
      problem_.sizes.push_back({slot.name, "256"});
    } else if (meaning == Meaning::kWindow || meaning == Meaning::kPasses) {
      problem_.sizes.push_back({slot.name, meaning == Meaning::kWindow ? "3" : "10"});
    } else {
      problem_.sizes.push_back({slot.name, "1", "its name does not tell what it should be"});
    }
  }

  std::string count_elements() {
    const auto is_window = [](const std::string& name) { return meaning_of(name) == Meaning::kWindow; };
    problem_.has_margin = !is_product_ && std::ranges::any_of(body_, is_window);
    Tokens sides = sides_;
    if (problem_.has_margin) {
      const std::string margin = problem_.names.take("margin");
      problem_.lets.push_back({margin, "64", "room for a border"});
      for (std::string& side : sides) side = text("({} + {})", side, margin);
    }
    if (sides.size() == 1 && !problem_.has_margin) return sides[0];
    const std::string count =
        !is_product_   ? join(sides, " * ")
        : has_strides_ ? text("max({}) ** 2", join(sides, ", "))
                       : text("max({0} * {1}, {0} * {2}, {1} * {2})", sides[0], sides[1], sides[2]);
    problem_.lets.push_back({problem_.names.take("elements"), count, "enough for any of the buffers"});
    return problem_.lets.back().name;
  }

  bool is_written(const Slot& slot) const {
    return !slot.is_const || std::ranges::any_of(signatures_, [&](const Signature& other) {
      const Slot* same = named(other.slots, slot.name);
      return same != nullptr && !same->is_const;
    });
  }

  void add_buffer(const Slot& slot, const std::string& elements) {
    std::string count = slot.lanes == 1 ? elements : text("{} * {}", slot.lanes, elements);
    std::string init = "{uniform: [0, 1]}";
    std::string remark;
    if (slot.is_mixed) {
      init = "0";
    } else if (!is_real(slot.type) && size_of(slot.type) >= 4 && reads_next(body_, slot.name)) {
      count += " + 1";
      init = "iota";
      remark = "rising, as offsets are";
    } else if (!is_real(slot.type)) {
      init = text("{{uniform: [0, {}]}}", largest_index());
    }
    problem_.buffers.push_back({slot.name,
                                text("{{type: {}, count: {}, init: {}{}}}", name_of(slot.type), count, init,
                                     is_written(slot) ? ", role: inout" : ""),
                                remark});
  }

  const std::string& largest_index() {
    if (!largest_index_.empty()) return largest_index_;
    largest_index_ = problem_.names.take("largest");
    problem_.lets.push_back(
        {largest_index_, text("min({}, 128) - 1", join(extents_, ", ")), "keeps integers safe as indices"});
    return largest_index_;
  }

  const std::vector<Signature>& signatures_;
  const Signature& first_;
  const Tokens& body_;
  const Outline& outline_;
  Problem problem_;
  std::vector<Slot> slots_;
  Tokens extents_, sides_;
  bool is_product_ = false;  // of matrices: three extents, and two axes to each buffer
  bool has_strides_ = false;
  std::string largest_index_;
};

}  // namespace

NamePool::NamePool() {
  for (const std::string& word :
       split("seed rms block auto resident iota and or not if true false null Null NULL", ' '))
    taken_.insert(word);
  for (const auto& [name, value] : base_scope({})) taken_.insert(name);
}

std::string NamePool::take(std::string wanted) {
  while (!taken_.insert(wanted).second) wanted += '_';
  return wanted;
}

Problem problem_of(const std::vector<Signature>& signatures, const Outline& outline) {
  return ProblemMaker(signatures, outline).make();
}

}  // namespace runner::init
