// A filter without its hash: its memory, and its design's calls on that memory.
#pragma once

#include <memory>
#include <span>

#include "wilt/core/detail/hasher.h"
#include "wilt/core/health.h"
#include "wilt/core/shape.h"

namespace wilt::detail {

// A filter's memory: the blocks, and then any metadata that the design keeps about them.
struct View {
  Shape shape;
  uint8_t* bytes = nullptr;

  uint8_t* block(uint64_t index) const { return bytes + index * (shape.block_bits / 8); }
  uint8_t* metadata() const { return block(shape.blocks); }
};

// A design's calls, compiled for the processor at hand and for one kind of shape. A design that is
// built once has no inserts.
struct Kernels {
  void (*insert)(const View&, uint64_t hash);
  bool (*contains)(const View&, uint64_t hash);
  void (*insert_batch)(const View&, const Hasher&, const Keys&);
  void (*contains_batch)(const View&, const Hasher&, const Keys&, uint8_t* answers);
};

class Storage {
 public:
  // All bits clear. Throws std::invalid_argument or std::bad_alloc.
  explicit Storage(const Shape& shape);

  Storage(const Storage& other);
  Storage(Storage&&) noexcept = default;
  Storage& operator=(const Storage& other) { return *this = Storage(other); }
  Storage& operator=(Storage&&) noexcept = default;

  const Shape& shape() const { return view_.shape; }
  const View& view() const { return view_; }
  std::span<const uint8_t> bytes() const { return {view_.bytes, shape().bytes()}; }
  std::span<uint8_t> bytes() { return {view_.bytes, shape().bytes()}; }

  void insert(uint64_t hash) { kernels_.insert(view_, hash); }
  void insert(const Hasher& hasher, const Keys& keys) {
    kernels_.insert_batch(view_, hasher, keys);
  }

  bool contains(uint64_t hash) const { return kernels_.contains(view_, hash); }
  void contains(const Hasher& hasher, const Keys& keys, uint8_t* answers) const {
    kernels_.contains_batch(view_, hasher, keys, answers);
  }

  void clear();

  // Throws std::invalid_argument, and changes nothing, if the layouts differ.
  void merge(const Storage& other);

  Health health(double false_alarm = kFalseAlarm) const;

 private:
  struct Release {
    size_t size;
    void operator()(uint8_t* bytes) const;
  };

  View view_;
  Kernels kernels_;
  std::unique_ptr<uint8_t, Release> memory_;
};

}  // namespace wilt::detail
