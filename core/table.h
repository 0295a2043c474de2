// A filter without its hash: the memory, and the design's calls on it.
#pragma once

#include <memory>
#include <span>

#include "wilt/core/designs/design.h"

namespace wilt {

class Table {
 public:
  // All bits clear. Throws std::invalid_argument or std::bad_alloc.
  explicit Table(const Shape& shape);

  Table(const Table& other);
  Table(Table&&) noexcept = default;
  Table& operator=(const Table& other) { return *this = Table(other); }
  Table& operator=(Table&&) noexcept = default;

  const Shape& shape() const { return view_.shape; }
  std::span<const uint8_t> bytes() const { return {view_.bytes, shape().bytes()}; }
  std::span<uint8_t> bytes() { return {view_.bytes, shape().bytes()}; }

  const View& view() const { return view_; }
  const Kernels& kernels() const { return kernels_; }

  // Throws std::invalid_argument, and changes nothing, if the layouts differ.
  void merge(const Table& other);

 private:
  struct Release {
    size_t size;
    void operator()(uint8_t* bytes) const;
  };

  View view_;
  Kernels kernels_;
  std::unique_ptr<uint8_t, Release> memory_;
};

}  // namespace wilt
