// A filter without its hash: its memory, and its design's calls on that memory.
#pragma once

#include <memory>
#include <span>

#include "wilt/core/detail/hasher.h"
#include "wilt/core/detail/insert_queue.h"
#include "wilt/core/health.h"
#include "wilt/core/shape.h"

namespace wilt::detail {

// A filter's memory: the blocks, and then any metadata that the design keeps about them.
struct View {
  Shape shape;
  uint8_t* bytes = nullptr;  // read-only, and aligned to nothing, if the filter is mapped
  bool concurrent = false;   // other threads may be inserting

  uint8_t* block(uint64_t index) const { return bytes + index * (shape.block_bits / 8); }
  uint8_t* metadata() const { return block(shape.blocks); }

  // These two are safe on any filter. Offsets and sizes are in bytes, and multiples of 8.
  uint64_t word(uint64_t at) const {
    return concurrent ? load_atomically(bytes + at) : load_word(bytes + at);
  }
  void copy_out(uint64_t at, size_t size, void* out) const {
    if (concurrent) return copy_atomically(bytes + at, size, out);
    std::memcpy(out, bytes + at, size);
  }
};

// A design's calls, compiled for the processor at hand and for one kind of shape. A design that is
// built once has no inserts.
struct Kernels {
  void (*insert)(const View&, uint64_t hash);
  bool (*contains)(const View&, uint64_t hash);
  void (*insert_batch)(const View&, const Hasher&, const Keys&);
  void (*contains_batch)(const View&, const Hasher&, const Keys&, uint8_t* answers);
};

// Once it has been moved from, every call that needs its memory throws std::logic_error.
class Storage {
 public:
  // All bits clear. Throws std::invalid_argument or std::bad_alloc.
  explicit Storage(const Shape& shape);

  // Reads shape.bytes() of another's memory, and keeps `owner`. Copies read the same memory.
  static Storage borrow(const Shape& shape, const void* bytes, std::shared_ptr<const void> owner);

  // With memory of its own.
  Storage copy() const;

  Storage(const Storage& other);
  Storage(Storage&& other) noexcept { *this = std::move(other); }
  Storage& operator=(const Storage& other) { return *this = Storage(other); }
  Storage& operator=(Storage&& other) noexcept;

  // From now on, whatever is assigned to it, inserts may overlap every call but clear().
  void make_concurrent();

  const Shape& shape() const { return view_.shape; }

  // These show every insert so far, but need not show a later one.
  const View& view() const;
  std::span<const uint8_t> bytes() const { return {view().bytes, shape().bytes()}; }
  std::span<uint8_t> bytes() { return {view().bytes, shape().bytes()}; }

  void insert(uint64_t hash) {
    if (queue_ == nullptr || !queue_->push(hash)) return kernels_.insert(view_, hash);
    if (queue_->is_full()) drain_queue();
  }
  void insert(const Hasher& hasher, const Keys& keys) {
    catch_up();
    kernels_.insert_batch(view_, hasher, keys);
  }

  bool contains(uint64_t hash) const {
    catch_up();
    return kernels_.contains(view_, hash);
  }
  void contains(const Hasher& hasher, const Keys& keys, uint8_t* answers) const {
    catch_up();
    kernels_.contains_batch(view_, hasher, keys, answers);
  }

  // Clears every bit, and adds one to the salt.
  void clear();

  // Throws std::invalid_argument, and changes nothing, if the layouts or the salts differ.
  void merge(const Storage& other);

  Health health(double false_alarm = kFalseAlarm) const;

 private:
  Storage() = default;

  void catch_up() const {
    if (queue_ != nullptr && !queue_->is_empty()) [[unlikely]]
      drain_queue();
  }
  void drain_queue() const;

  View view_;
  Kernels kernels_{};
  std::shared_ptr<const void> owner_;
  std::unique_ptr<InsertQueue> queue_;  // null for a small filter, or a concurrent one
  bool borrowed_ = false;
};

}  // namespace wilt::detail
