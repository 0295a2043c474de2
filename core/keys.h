// Keys are byte strings. `Keys` views a batch of them, and `KeyList` owns one.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace wilt {

using Key = std::string_view;

// The bytes of an integer, or of a plain aggregate of them, in the machine's order, as a key. A
// pointer or a string is refused, since its address would be hashed in place of its content.
template <class T>
Key bytes_of(const T& value) {
  static_assert(std::has_unique_object_representations_v<T> && !std::is_pointer_v<T> &&
                    !std::is_convertible_v<T, Key>,
                "pass a string as it is");
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

class Keys {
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

  // Each element of a contiguous range of integers is a key.
  template <class Range>
  static Keys of(const Range& values) {
    static_assert(std::is_integral_v<std::decay_t<decltype(values[0])>>,
                  "put strings in a KeyList");
    return fixed(std::data(values), sizeof values[0], std::size(values));
  }

  size_t size() const { return count_; }
  bool empty() const { return count_ == 0; }

  Key operator[](size_t i) const {
    if (offsets_ == nullptr) return {bytes_ + i * width_, width_};
    return {bytes_ + offsets_[i], offsets_[i + 1] - offsets_[i]};
  }

  // At most `count` keys, starting at `first`, which must not exceed size().
  Keys slice(size_t first, size_t count = std::string::npos) const {
    if (count > count_ - first) count = count_ - first;
    if (offsets_ == nullptr) return fixed(bytes_ + first * width_, width_, count);
    return {bytes_, offsets_ + first, count};
  }

  // The same keys without their offsets, if all have one width: those are hashed faster.
  Keys simplified() const {
    if (offsets_ == nullptr || count_ == 0) return *this;
    const size_t width = offsets_[1] - offsets_[0];
    if (offsets_[count_] - offsets_[0] != width * count_) return *this;
    size_t differences = 0;
    for (size_t i = 0; i < count_; ++i) differences |= (offsets_[i + 1] - offsets_[i]) ^ width;
    return differences == 0 ? fixed(bytes_ + offsets_[0], width, count_) : *this;
  }

  const char* bytes() const { return bytes_; }
  const size_t* offsets() const { return offsets_; }  // null for keys of one width
  size_t width() const { return width_; }             // meaningful when offsets() is null

 private:
  const char* bytes_ = "";
  const size_t* offsets_ = nullptr;
  size_t width_ = 0;
  size_t count_ = 0;
};

class KeyList {
 public:
  KeyList() = default;
  KeyList(std::initializer_list<Key> keys) {
    for (const Key key : keys) push_back(key);
  }
  explicit KeyList(Keys keys) { append(keys); }

  void push_back(Key key) {
    bytes_.append(key);
    offsets_.push_back(bytes_.size());
  }

  void append(Keys keys) {
    for (size_t i = 0; i < keys.size(); ++i) push_back(keys[i]);
  }

  void clear() {
    bytes_.clear();
    offsets_.assign(1, 0);
  }

  size_t size() const { return offsets_.size() - 1; }
  bool empty() const { return size() == 0; }
  Key operator[](size_t i) const { return view()[i]; }
  bool operator==(const KeyList&) const = default;

  Keys view() const { return {bytes_.data(), offsets_.data(), size()}; }
  operator Keys() const { return view(); }

 private:
  std::string bytes_;
  std::vector<size_t> offsets_{0};
};

}  // namespace wilt
