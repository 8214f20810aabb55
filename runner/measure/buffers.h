// Buffers on a device. Each lies between two guards whose bytes show a write out of bounds.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "device/device.h"
#include "experiment/plan.h"

namespace runner {

// Memory without guards.
struct Storage {
  Allocation memory;
  View view;
};

Storage make_storage(Device& device, Type type, int64_t count, Memory memory);
Storage copy_of(Device& device, const View& view, Memory memory);
void load_file(Device& device, const DataFile& file, const Shape& shape, const View& view);

class Buffer {
 public:
  // `make` writes the first contents where the plan says that a call does.
  Buffer(Device& device, BufferPlan plan, int serial, const std::function<void(const View&)>& make);

  const View& view() const { return view_; }
  const View& first_contents() const { return pristine_.memory ? pristine_.view : view_; }

  // Puts back the first contents; poison where there are none. No bytes are invalid as integers, so their
  // poison alternates with `turn`, and an unwritten element cannot pass two checks running.
  void reset(int turn);
  Bits poison(int turn) const;

  Inspection inspection() const;
  Bits first_digest() const { return first_digest_; }  // of an `in` buffer

 private:
  Device& device_;
  BufferPlan plan_;
  int guard_bytes_, guard_value_;
  Allocation memory_;
  View view_;
  Storage pristine_;
  Bits first_digest_ = 0;
};

// The buffers of one size. Cases that are loaded together share those that are alike, as each sample resets
// them.
class BufferPool {
 public:
  explicit BufferPool(Device& device) : device_(device) {}

  std::shared_ptr<Buffer> get(const BufferPlan& plan, bool shareable,
                              const std::function<void(const View&)>& make);

 private:
  Device& device_;
  int made_ = 0;
  std::map<std::string, std::weak_ptr<Buffer>> shared_;
  std::vector<std::shared_ptr<Buffer>> common_;
};

}  // namespace runner
