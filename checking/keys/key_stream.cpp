#include "wilt/checking/keys/key_stream.h"

#include <algorithm>

#include "wilt/checking/outcome.h"

namespace wilt {
namespace {

// A bijection on numbers of `bits` bits, for keys too narrow for `scramble`.
uint64_t permute(uint64_t x, const uint64_t salt[2], size_t bits) {
  const uint64_t mask = (uint64_t{1} << bits) - 1;
  for (int round = 0; round < 4; ++round) {
    x = ((x + salt[round % 2]) * 0xbf58476d1ce4e5b9) & mask;
    x ^= x >> (bits / 2);
  }
  return x;
}

// Each holds six bits, so that a key of text holds a whole word.
constexpr char kLetters[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_";
constexpr size_t kTextWidth = 11;

}  // namespace

KeyStream::KeyStream(size_t width, Random& random)
    : width_(width), salt_{random.next(), random.next() | 1} {}

KeyStream::KeyStream(const Traits& traits, Random& random)
    : KeyStream(traits.key_size == 0 ? 8 : traits.key_size, random) {
  is_text_ = traits.takes_text();
  if (is_text_) width_ = kTextWidth;
}

Keys KeyStream::next(size_t count) {
  if (width_ < 8 && made_ + count > uint64_t{1} << (8 * width_)) {
    throw Skip(
        fmt::format("there are too few keys of {} bytes: let the adapter take 4 or more", width_),
        Reason::refused);
  }
  // Words are written whole: the next key overwrites what spills past this one's end.
  buffer_.resize(std::max(buffer_.size(), count * width_ + 8));
  char* const out = buffer_.data();
  const size_t width = width_;
  const uint64_t step = salt_[1], start = salt_[0] + made_ * step;
  if (width == 8) {
    for (size_t i = 0; i < count; ++i) bytes_of(scramble(start + i * step)).copy(out + 8 * i, 8);
  } else if (is_text_) {
    for (size_t i = 0; i < count; ++i) {
      const uint64_t word = scramble(start + i * step);
      for (size_t at = 0; at < kTextWidth; ++at)
        out[i * kTextWidth + at] = kLetters[word >> 6 * at & 63];
    }
  } else {
    for (size_t i = 0; i < count; ++i) {
      uint64_t word = width < 8 ? permute(made_ + i, salt_, 8 * width) : scramble(start + i * step);
      for (size_t at = 0; at < width; at += 8, word = scramble(word + step)) {
        bytes_of(word).copy(out + i * width + at, 8);
      }
    }
  }
  made_ += count;
  return Keys::fixed(out, width, count);
}

}  // namespace wilt
