#include "wilt/core/detail/storage.h"

#include <new>
#include <stdexcept>

#include <sys/mman.h>

#include "wilt/core/designs/design.h"

namespace wilt::detail {
namespace {

constexpr std::align_val_t kCacheLine{64};
constexpr size_t kHugePage = 2 << 20;
constexpr size_t kLeastQueued = 32 * sizeof(InsertQueue);  // so that a queue adds at most 3%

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

void release(uint8_t* bytes, size_t size) {
  if (size < kHugePage) {
    operator delete(bytes, kCacheLine);
  } else {
    munmap(bytes, whole_pages(size));
  }
}

template <class Result, class... Arguments>
Result refuse_moved_from(Arguments...) {
  throw std::logic_error("this filter has been moved from: assign to it before using it again");
}

constexpr Kernels kMovedFrom{refuse_moved_from, refuse_moved_from, refuse_moved_from,
                             refuse_moved_from};

}  // namespace

Storage::Storage(const Shape& shape) : view_{shape} {
  validate(shape);
  kernels_ = spec_of(shape.design).kernels(shape);
  const size_t size = shape.bytes();
  view_.bytes = allocate_zeroed(size);
  owner_.reset(view_.bytes, [size](uint8_t* bytes) { release(bytes, size); });
  if (kernels_.insert != nullptr && size >= kLeastQueued) queue_ = std::make_unique<InsertQueue>();
}

Storage Storage::borrow(const Shape& shape, const void* bytes, std::shared_ptr<const void> owner) {
  Storage storage;
  storage.view_ = {shape, static_cast<uint8_t*>(const_cast<void*>(bytes))};
  storage.kernels_ = spec_of(shape.design).kernels(shape);
  storage.owner_ = std::move(owner);
  storage.borrowed_ = true;
  return storage;
}

Storage Storage::copy() const {
  Storage result(shape());
  view().copy_out(0, shape().bytes(), result.view_.bytes);
  if (view_.concurrent) result.make_concurrent();
  return result;
}

Storage::Storage(const Storage& other)
    : Storage(other.borrowed_ ? borrow(other.shape(), other.view().bytes, other.owner_)
                              : other.copy()) {}

Storage& Storage::operator=(Storage&& other) noexcept {
  const bool was_concurrent = view_.concurrent;
  view_ = std::exchange(other.view_, {other.shape(), nullptr, other.view_.concurrent});
  kernels_ = std::exchange(other.kernels_, kMovedFrom);
  owner_ = std::exchange(other.owner_, nullptr);
  queue_ = std::exchange(other.queue_, nullptr);
  borrowed_ = other.borrowed_;
  if (was_concurrent) make_concurrent();
  return *this;
}

void Storage::drain_queue() const {
  const auto as_they_are = [](const Keys& keys, uint64_t* hashes) {
    std::memcpy(hashes, keys.bytes(), keys.size() * sizeof *hashes);
  };
  queue_->drain([&](std::span<const uint64_t> hashes) {
    kernels_.insert_batch(view_, Hasher(as_they_are), Keys::of(hashes));
  });
}

void Storage::make_concurrent() {
  catch_up();
  queue_ = nullptr;
  if (view_.bytes != nullptr) kernels_ = spec_of(shape().design).concurrent_kernels(shape());
  view_.concurrent = true;
}

const View& Storage::view() const {
  if (view_.bytes == nullptr) refuse_moved_from<void>();
  catch_up();
  return view_;
}

void Storage::clear() {
  std::memset(view().bytes, 0, shape().bytes());
  ++view_.shape.salt;
}

void Storage::merge(const Storage& other) {
  const View mine = view(), theirs = other.view();
  Shape alike = theirs.shape;
  alike.capacity = mine.shape.capacity;
  if (alike.salt != mine.shape.salt) {
    throw std::invalid_argument(
        "only filters with one salt can be merged, and clear() changes it: clear both, or make "
        "one from the other's shape() and seed()");
  }
  if (alike != mine.shape) {
    throw std::invalid_argument(
        "only filters of one shape can be merged: make one from the "
        "other's shape() and seed()");
  }
  const uint64_t size = mine.shape.bytes();
  for (uint64_t at = 0; at < size; at += 8) {
    const uint64_t both = mine.word(at) | theirs.word(at);
    if (mine.concurrent) {
      or_atomically(mine.bytes + at, both);
    } else {
      std::memcpy(mine.bytes + at, &both, 8);
    }
  }
}

Health Storage::health(double false_alarm) const {
  if (!(false_alarm > 0 && false_alarm < 1)) {
    throw std::invalid_argument(
        "the chance of a false alarm must be between 0 and 1, such as 1e-6");
  }
  return spec_of(shape().design).health(view(), false_alarm);
}

}  // namespace wilt::detail
