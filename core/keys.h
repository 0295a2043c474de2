// Keys are byte strings. `Keys` views a batch of them, and `KeyList` owns one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "wilt/core/detail/key_types.h"

namespace wilt {

using Key = std::string_view;

// The bytes of an integer, or of a struct of them, in the machine's order, as a key. It views a
// variable, and copies a temporary.
template <int = 0, class T>  // the int leaves bytes_of<Type>() to the last overload
detail::ViewedBytes bytes_of(const T& value) {
  return detail::view_bytes(value);
}

template <int = 0, class T>
auto bytes_of(const T&& value) {
  return detail::CopiedBytes<sizeof value>(detail::view_bytes(value));
}

#define WILT_NARROW_INTEGER                                                            \
  [[deprecated(                                                                        \
      "these are not the 8 bytes that the same number has as a key: pass the integer " \
      "as it is, or name the width, as in bytes_of<uint32_t>(x) or Keys::fixed")]]

template <int = 0, detail::NarrowInteger T>
WILT_NARROW_INTEGER detail::ViewedBytes bytes_of(const T& value) {
  return detail::view_bytes(value);
}

template <int = 0, detail::NarrowInteger T>
WILT_NARROW_INTEGER auto bytes_of(const T&& value) {
  return detail::CopiedBytes<sizeof value>(detail::view_bytes(value));
}

// The bytes that the value has as this type.
template <class Type>
detail::ViewedBytes bytes_of(const std::type_identity_t<Type>& value) {
  return detail::view_bytes(value);
}

template <class Type>
auto bytes_of(const std::type_identity_t<Type>&& value) {
  return detail::CopiedBytes<sizeof value>(detail::view_bytes(value));
}

// It must not outlive what it views, except that it keeps a temporary KeyList or range alive.
class Keys {
  template <class Range>
  using ValueOf = std::remove_cvref_t<decltype(*std::data(std::declval<Range&>()))>;

 public:
  Keys() = default;

  // Key i is bytes[offsets[i] .. offsets[i + 1]).
  Keys(const char* bytes, const size_t* offsets, size_t count)
      : bytes_(bytes), offsets_(offsets), count_(count) {}

  // Keys of one width, end to end.
  static Keys fixed(const void* bytes, size_t width, size_t count) {
    Keys keys(static_cast<const char*>(bytes), nullptr, count);
    keys.width_ = width;
    return keys;
  }

  // Each element of a contiguous range of 64-bit integers is a key.
  template <class Range>
  static Keys of(Range&& values) {
    return of_integers(std::forward<Range>(values));
  }

  template <class Range>
  requires detail::NarrowInteger<ValueOf<Range>> WILT_NARROW_INTEGER static Keys of(
      Range&& values) {
    return of_integers(std::forward<Range>(values));
  }

  size_t size() const { return count_; }
  bool empty() const { return count_ == 0; }

  Key operator[](size_t i) const {
    if (offsets_ == nullptr) return {bytes_ + i * width_, width_};
    return {bytes_ + offsets_[i], offsets_[i + 1] - offsets_[i]};
  }

  // At most `count` keys, starting at `first`.
  Keys slice(size_t first, size_t count = std::string::npos) const {
    Keys part = borrow(std::min(first, count_), count);
    part.owner_ = owner_;
    return part;
  }

  // For inner loops: a slice that keeps nothing alive. `first` must not exceed size().
  Keys borrow(size_t first, size_t count) const {
    if (count > count_ - first) count = count_ - first;
    if (offsets_ == nullptr) return fixed(bytes_ + first * width_, width_, count);
    return {bytes_, offsets_ + first, count};
  }

  // The same keys, borrowed, and without their offsets if all have one width: those hash faster.
  Keys simplified() const {
    if (offsets_ == nullptr || count_ == 0) return borrow(0, count_);
    const size_t width = offsets_[1] - offsets_[0];
    if (offsets_[count_] - offsets_[0] != width * count_) return borrow(0, count_);
    size_t differences = 0;
    for (size_t i = 0; i < count_; ++i) differences |= (offsets_[i + 1] - offsets_[i]) ^ width;
    return differences == 0 ? fixed(bytes_ + offsets_[0], width, count_) : borrow(0, count_);
  }

  const char* bytes() const { return bytes_; }
  const size_t* offsets() const { return offsets_; }  // null for keys of one width
  size_t width() const { return width_; }             // meaningful when offsets() is null

 private:
  friend class KeyList;

  template <class Range>
  static Keys of_integers(Range&& values) {
    using Value = ValueOf<Range>;
    static_assert(detail::Integer<Value>,
                  "Keys::of takes integers: pass a string, or a range of them, as it is");
    static_assert(std::ranges::contiguous_range<Range>,
                  "Keys::of needs contiguous iterators: pass another range as it is");
    if constexpr (std::is_reference_v<Range> || std::ranges::enable_borrowed_range<Range>) {
      return fixed(std::data(values), sizeof(Value), std::size(values));
    } else if constexpr (std::is_same_v<Range, std::vector<Value>>) {
      const auto kept = std::make_shared<const Range>(std::forward<Range>(values));
      return of_integers(*kept).owning(kept);
    } else {
      return of_integers(std::vector<Value>(std::begin(values), std::end(values)));
    }
  }

  Keys owning(std::shared_ptr<const void> owner) && {
    owner_ = std::move(owner);
    return std::move(*this);
  }

  const char* bytes_ = "";
  const size_t* offsets_ = nullptr;
  size_t width_ = 0;
  size_t count_ = 0;
  std::shared_ptr<const void> owner_;
};

#undef WILT_NARROW_INTEGER

// A list that was moved from is empty. Adding to a list ends the views of it.
class KeyList {
 public:
  KeyList() = default;
  KeyList(std::initializer_list<detail::KeyArgument> keys) {
    for (const detail::KeyArgument& key : keys) push_back(key);
  }
  explicit KeyList(const Keys& keys) { add_each(keys); }

  KeyList(const KeyList&) = default;
  KeyList& operator=(const KeyList&) = default;
  KeyList(KeyList&& other) noexcept { *this = std::move(other); }
  KeyList& operator=(KeyList&& other) noexcept {
    bytes_ = std::exchange(other.bytes_, {});
    offsets_ = std::exchange(other.offsets_, {});
    return *this;
  }

  void push_back(const detail::KeyArgument& key) {
    if (offsets_.empty()) offsets_.push_back(0);
    bytes_.append(key.bytes());
    offsets_.push_back(bytes_.size());
  }

  void append(const Keys& keys) {
    const bool views_this = std::less_equal()(bytes_.data(), keys.bytes()) &&
                            std::less_equal()(keys.bytes(), bytes_.data() + bytes_.size());
    add_each(views_this ? KeyList(keys).view() : keys);
  }

  void clear() {
    bytes_.clear();
    offsets_.clear();
  }

  size_t size() const { return offsets_.empty() ? 0 : offsets_.size() - 1; }
  bool empty() const { return size() == 0; }
  Key operator[](size_t i) const {
    return {bytes_.data() + offsets_[i], offsets_[i + 1] - offsets_[i]};
  }
  bool operator==(const KeyList&) const = default;

  Keys view() const& {
    static constexpr size_t kNoKeys[] = {0};
    return {bytes_.data(), offsets_.empty() ? kNoKeys : offsets_.data(), size()};
  }
  Keys view() && {
    const auto kept = std::make_shared<const KeyList>(std::move(*this));
    return kept->view().owning(kept);
  }
  Keys view() const&& { return KeyList(*this).view(); }

  operator Keys() const& { return view(); }
  operator Keys() && { return std::move(*this).view(); }
  operator Keys() const&& { return KeyList(*this).view(); }

 private:
  void add_each(const Keys& keys) {
    for (size_t i = 0; i < keys.size(); ++i) push_back(keys[i]);
  }

  std::string bytes_;
  std::vector<size_t> offsets_;  // where each key starts, and then the end; none for no keys
};

}  // namespace wilt
