// Which values make keys, and the types that carry them into a filter's calls.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace wilt::detail {

template <class T, class... Others>
concept OneOf = (std::same_as<std::remove_cv_t<T>, Others> || ...);

// A number, which a truth value or a character is not.
template <class T>
concept Integer = std::integral<T> && sizeof(T) <= sizeof(uint64_t) &&
                  !OneOf<T, bool, char, wchar_t, char8_t, char16_t, char32_t>;

template <class T>
concept NarrowInteger = std::integral<T> && sizeof(T) < sizeof(uint64_t);

// The language forbids this at compile time for a type that has a pointer anywhere in it.
template <class T>
constexpr bool make_from_bytes() {
  struct Holder {
    T value;
  };
  [[maybe_unused]] const auto holder = std::bit_cast<Holder>(std::array<char, sizeof(T)>());
  return true;
}

template <class T>
concept ShowsNoPointer = requires {
  typename std::bool_constant<make_from_bytes<T>()>;
};

// Each can initialise one field. It converts to no array or struct, and so goes on to their fields.
struct AnyField {
  template <class T>
  requires(!std::is_aggregate_v<T>) operator T() const;
};
struct PointerField {
  template <class T>
  requires(!std::is_aggregate_v<T> && !ShowsNoPointer<T>) operator T() const;
};

// g++ 12 overlooks a pointer inside an array, so each field is also tried by itself.
template <class T, class... Before>
constexpr bool has_pointer_field() {
  constexpr size_t kMostFields = 256;  // within the compilers' limits on recursion
  constexpr bool kHasNextField = requires { T{Before()..., AnyField()}; };
  if constexpr (std::is_aggregate_v<T> && kHasNextField && sizeof...(Before) < kMostFields) {
    constexpr bool kIsPointer = requires { T{Before()..., PointerField()}; };
    return kIsPointer || has_pointer_field<T, Before..., AnyField>();
  }
  return false;
}

// Equal values have equal bytes, and the bytes are the whole value.
template <class T>
concept PlainValue =
    std::has_unique_object_representations_v<T> && !std::is_convertible_v<T, std::string_view> &&
    ShowsNoPointer<T> && !has_pointer_field<T>();

// What bytes_of() makes of a variable: a Key, under a name by which a range of them can be refused.
struct ViewedBytes : std::string_view {
  using std::string_view::basic_string_view;
  using std::string_view::operator=;
};

// With `auto` it is compiled at once, so that an error names the caller's line.
template <class T>
auto view_bytes(const T& value) {
  static_assert(PlainValue<T>,
                "bytes_of takes integers, and structs of them without padding or pointers: pass a "
                "string as it is, and other memory as wilt::Key(data, size)");
  return ViewedBytes(reinterpret_cast<const char*>(&value), sizeof value);
}

// What bytes_of() makes of a temporary: a copy, so that it can be kept.
template <size_t kSize>
class CopiedBytes {
 public:
  explicit CopiedBytes(std::string_view bytes) { bytes.copy(bytes_, kSize); }

  const char* data() const { return bytes_; }
  size_t size() const { return kSize; }
  size_t copy(char* out, size_t most) const { return view().copy(out, most); }

  operator std::string_view() const& { return view(); }

  [[deprecated("this Key views a temporary, and must not be kept: name the value first")]]
  operator std::string_view() const&& {
    return view();
  }

  // Containers construct a Key in this way, inside headers where compilers hide the warning.
  explicit operator std::string_view() && = delete;

 private:
  std::string_view view() const { return {bytes_, kSize}; }

  char bytes_[kSize];
};

// A parameter that takes one key: bytes, or an integer, which stands for the 8 bytes of its value.
class KeyArgument {
 public:
  template <class Text>
  requires std::convertible_to<const Text&, std::string_view> &&
      (!std::is_null_pointer_v<Text>)KeyArgument(const Text& text)
      : key_(text) {}

  // Ends at the first NUL, as a literal does, or else with the array.
  template <size_t kSize>
  KeyArgument(const char (&text)[kSize]) : key_(text, kSize) {
    key_ = key_.substr(0, key_.find('\0'));
  }

  KeyArgument(const char* data, size_t size) : key_(data, size) {}

  template <Integer Number>
  KeyArgument(Number number) : number_(static_cast<uint64_t>(number)), is_number_(true) {}

  KeyArgument(const KeyArgument&) = delete;
  KeyArgument& operator=(const KeyArgument&) = delete;

  std::string_view bytes() const { return is_number_ ? view_bytes(number_) : key_; }

 private:
  uint64_t number_ = 0;
  bool is_number_ = false;
  std::string_view key_;
};

}  // namespace wilt::detail
