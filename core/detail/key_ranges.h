// Passes any range of strings or integers to code that takes Keys.
#pragma once

#include <iterator>

#include "wilt/core/keys.h"

namespace wilt::detail {

template <class Range>
using ElementOf = std::iter_value_t<decltype(std::ranges::begin(std::declval<Range&>()))>;

// A range of single bytes is left out: it might as well mean one key as many.
template <class Range>
concept KeyRange = std::convertible_to < const ElementOf<Range>
&, KeyArgument > &&!(Integer<ElementOf<Range>> && sizeof(ElementOf<Range>) == 1);

// Lays keys end to end, on the stack, as the vector hashes want them.
class KeyBuffer {
 public:
  bool has_room_for(Key key) const {
    return count_ < kMostKeys && key.size() <= kMostBytes - offsets_[count_];
  }

  void add(Key key) {
    const size_t start = offsets_[count_];
    offsets_[++count_] = start + key.copy(bytes_ + start, key.size());
  }

  // Empties the buffer. The result is valid until the next add().
  Keys take() { return {bytes_, offsets_, std::exchange(count_, 0)}; }

  KeyBuffer() { offsets_[0] = 0; }

 private:
  // Enough keys to keep prefetching ahead, in few enough bytes for the nearest cache.
  static constexpr size_t kMostKeys = 512, kMostBytes = 16 << 10;

  char bytes_[kMostBytes];
  size_t offsets_[kMostKeys + 1];
  size_t count_ = 0;
};

// Calls `visit(Keys)` on the keys in order, a batch at a time. It allocates nothing.
template <KeyRange Range, class Visit>
void for_each_batch_of(Range& range, Visit visit) {
  using Element = ElementOf<Range>;
  static_assert(!std::is_same_v<decltype(*std::ranges::begin(range)), ViewedBytes>,
                "these keys may view variables that are gone: yield std::string(bytes_of(value))");
  constexpr bool kIsArray = std::ranges::contiguous_range<Range> && requires {
    std::data(range) + std::size(range);
  };
  if constexpr (kIsArray && Integer<Element> && !NarrowInteger<Element>) {
    visit(Keys::of(range));
  } else {
    KeyBuffer buffer;
    for (const auto& element : range) {
      const KeyArgument argument(element);
      const Key key = argument.bytes();
      if (!buffer.has_room_for(key)) visit(buffer.take());
      if (buffer.has_room_for(key)) {
        buffer.add(key);
      } else {
        visit(Keys::fixed(key.data(), key.size(), 1));
      }
    }
    visit(buffer.take());
  }
}

}  // namespace wilt::detail
