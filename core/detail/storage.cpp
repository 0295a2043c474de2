#include "wilt/core/detail/storage.h"

#include <algorithm>
#include <new>
#include <stdexcept>

#include <sys/mman.h>

#include "wilt/core/designs/design.h"

namespace wilt::detail {
namespace {

constexpr std::align_val_t kCacheLine{64};
constexpr size_t kHugePage = 2 << 20;

size_t whole_pages(size_t size) { return divide_up(size, kHugePage) * kHugePage; }

// A large filter gets huge pages, without which most lookups would also miss the TLB.
uint8_t* allocate_zeroed(size_t size) {
  if (size < kHugePage) {
    return static_cast<uint8_t*>(std::memset(operator new(size, kCacheLine), 0, size));
  }
  // Map a page too many, and give back what lies outside the aligned part.
  size = whole_pages(size);
  void* mapping =
      mmap(nullptr, size + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  const size_t before = -reinterpret_cast<uintptr_t>(mapping) % kHugePage;
  uint8_t* bytes = static_cast<uint8_t*>(mapping) + before;
  if (before > 0) munmap(mapping, before);
  munmap(bytes + size, kHugePage - before);
#ifdef MADV_HUGEPAGE
  madvise(bytes, size, MADV_HUGEPAGE);
#endif
  return bytes;
}

}  // namespace

void Storage::Release::operator()(uint8_t* bytes) const {
  if (size < kHugePage) {
    operator delete(bytes, kCacheLine);
  } else {
    munmap(bytes, whole_pages(size));
  }
}

Storage::Storage(const Shape& shape) : view_{shape} {
  validate(shape);
  kernels_ = spec_of(shape.design).kernels(shape);
  memory_ = {allocate_zeroed(shape.bytes()), Release{shape.bytes()}};
  view_.bytes = memory_.get();
}

Storage::Storage(const Storage& other) : Storage(other.shape()) {
  std::memcpy(view_.bytes, other.view_.bytes, shape().bytes());
}

void Storage::clear() { std::memset(view_.bytes, 0, shape().bytes()); }

void Storage::merge(const Storage& other) {
  Shape theirs = other.shape();
  theirs.capacity = shape().capacity;
  if (theirs != shape()) {
    throw std::invalid_argument(
        "only filters of one shape can be merged: make one from the "
        "other's shape() and seed()");
  }
  const std::span<uint8_t> mine = bytes();
  std::transform(mine.begin(), mine.end(), other.view_.bytes, mine.begin(), std::bit_or());
}

Health Storage::health(double false_alarm) const {
  return spec_of(shape().design).health(view_, false_alarm);
}

}  // namespace wilt::detail
