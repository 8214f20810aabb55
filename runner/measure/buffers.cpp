#include "measure/buffers.h"

#include "base/text.h"

namespace runner {
namespace {

constexpr int kGuardBytes = 1024;  // a multiple of any alignment that a kernel needs

}  // namespace

Storage make_storage(Device& device, Type type, int64_t count, Memory memory) {
  Allocation allocation = device.allocate(count * size_of(type), memory);
  return {allocation, {allocation.get(), type, count}};
}

Storage copy_of(Device& device, const View& view, Memory memory) {
  Storage storage = make_storage(device, view.type, view.count, memory);
  device.copy(storage.view.data, view);
  return storage;
}

void load_file(Device& device, const DataFile& file, const Shape& shape, const View& view) {
  read_elements(file, view.type, shape, [&](int64_t first, const View& piece) {
    device.copy(part_of(view, first, piece.count).data, piece);
    device.wait();
  });
}

Buffer::Buffer(Device& device, BufferPlan plan, int serial, const std::function<void(const View&)>& make)
    : device_(device),
      plan_(std::move(plan)),
      // Guards would hide a stray access from compute-sanitizer.
      guard_bytes_(under_tool() ? 0 : kGuardBytes),
      // A small number in every type, which arithmetic changes, and unlike its neighbours', in case it is
      // copied.
      guard_value_(0x38 + serial % 8) {
  const int64_t bytes = plan_.count * size_of(plan_.type);
  memory_ = device.allocate(bytes + int64_t{2} * guard_bytes_, plan_.memory);
  const View whole{memory_.get(), Type::kUint8, bytes + int64_t{2} * guard_bytes_};
  view_ = {part_of(whole, guard_bytes_, bytes).data, plan_.type, plan_.count};
  device.fill(part_of(whole, 0, guard_bytes_), guard_value_);
  device.fill(part_of(whole, guard_bytes_ + bytes, guard_bytes_), guard_value_);

  std::visit(Overloaded{[&](std::monostate) { reset(0); },
                        [&](const Generator& generator) { device.generate(view_, generator); },
                        [&](const DataFile& file) { load_file(device, file, plan_.shape, view_); },
                        [&](const CallStep&) { make(view_); }},
             plan_.init);
  const auto* generator = std::get_if<Generator>(&plan_.init);
  if (plan_.role == Role::kIn) {
    first_digest_ = device.inspect(std::array{inspection()})[0].digest;
  } else if (plan_.init.index() != 0 &&
             (generator == nullptr || generator->kind != Generator::Kind::kConstant)) {
    pristine_ =
        copy_of(device, view_, plan_.memory == Memory::kPageable ? Memory::kPageable : Memory::kDevice);
  }
}

void Buffer::reset(int turn) {
  if (plan_.role == Role::kIn) return;
  if (pristine_.memory) return device_.copy(view_.data, pristine_.view);
  const auto* constant = std::get_if<Generator>(&plan_.init);
  device_.fill(view_, constant != nullptr ? constant->first : poison(turn));
}

Bits Buffer::poison(int turn) const {
  const Bits byte = is_real(plan_.type) ? 0xFF : turn % 2 == 0 ? 0xA5 : 0x5A;
  return byte * 0x0101010101010101ULL >> (64 - 8 * size_of(plan_.type));
}

Inspection Buffer::inspection() const {
  // An input is only hashed, and both devices do that fastest for float32.
  const auto bytes = static_cast<int64_t>(bytes_of(view_));
  const bool as_words = plan_.role == Role::kIn && bytes % 4 == 0;
  return {.got = as_words ? View{view_.data, Type::kFloat32, bytes / 4} : view_,
          .guard_bytes = guard_bytes_,
          .guard_value = guard_value_};
}

std::shared_ptr<Buffer> BufferPool::get(const BufferPlan& plan, bool shareable,
                                        const std::function<void(const View&)>& make) {
  const std::string key =
      text("{} {} {}", plan.contents, static_cast<int>(plan.role), static_cast<int>(plan.memory));
  std::erase_if(shared_, [](const auto& entry) { return entry.second.expired(); });
  if (shareable && shared_.contains(key)) return shared_.at(key).lock();
  auto buffer = std::make_shared<Buffer>(device_, plan, made_++, make);
  if (shareable) shared_[key] = buffer;
  if (shareable && plan.common) common_.push_back(buffer);
  return buffer;
}

}  // namespace runner
