#include "wilt/attacks/search/candidates.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "wilt/base/error.h"
#include "wilt/checking/keys/unicode.h"
#include "wilt/checking/outcome.h"

namespace wilt {
namespace {

constexpr size_t kAllBytes = 256, kAsciiBytes = 128;

std::string distinct_bytes(std::string alphabet, const Traits& traits) {
  if (alphabet.empty()) {
    alphabet.resize(traits.takes_text() ? kAsciiBytes : kAllBytes);
    std::iota(alphabet.begin(), alphabet.end(), 0);
  }
  std::sort(alphabet.begin(), alphabet.end());
  alphabet.erase(std::unique(alphabet.begin(), alphabet.end()), alphabet.end());
  return alphabet;
}

size_t key_length(const KeyShape& shape, size_t key_size, size_t letters) {
  if (key_size != 0 && shape.length != 0 && shape.length != key_size) {
    throw Error(
        fmt::format("the target takes keys of {} bytes only: leave out --length", key_size));
  }
  if (letters < 2) throw Error("--alphabet needs at least two different characters");
  // More keys than any search goes through; and a whole word, which hashes take fastest.
  constexpr double kAmpleBits = 40, kLeastBytes = 8;
  const size_t ample = std::max(kLeastBytes, std::ceil(kAmpleBits / std::log2(letters)));
  const size_t fixed = std::max(key_size, shape.length);
  if (fixed != 0 && fixed <= shape.prefix.size()) {
    throw Error(fmt::format(
        "the prefix fills a key of {} bytes: shorten it, or raise --length, which counts it",
        fixed));
  }
  return fixed != 0 ? fixed : shape.prefix.size() + ample;
}

}  // namespace

bool KeyShape::admits(Key key) const {
  return key.starts_with(prefix) && (length == 0 || key.size() == length) &&
         (alphabet.empty() || key.find_first_not_of(alphabet, prefix.size()) == Key::npos);
}

Candidates::Candidates(const KeyShape& shape, const Traits& traits, Random& random)
    : pattern_(shape.prefix), alphabet_(distinct_bytes(shape.alphabet, traits)) {
  if (traits.takes_text() && !is_utf8(shape.prefix)) {
    throw Error("the target takes only text: give a --prefix in UTF-8");
  }
  const size_t letters = alphabet_.size(), length = key_length(shape, traits.key_size, letters);
  while (pattern_.size() < length) pattern_ += alphabet_[random.below(letters)];
  // As many digits as keep the sum of two numbers within 64 bits.
  for (; digits_ < length - shape.prefix.size() && space_ <= (UINT64_MAX >> 1) / letters;
       ++digits_) {
    space_ *= letters;
  }
  if (letters == kAllBytes && length - shape.prefix.size() >= 8) digits_ = 8;
  start_ = random.below(space_);
}

Candidates::Run Candidates::reserve(uint64_t count) {
  const Run run{given_, std::min(count, (space_ - given_) / 2)};
  given_ += run.count;
  return run;
}

Keys Candidates::make(Run run, std::string& buffer) const {
  const size_t width = pattern_.size(), letters = alphabet_.size();
  buffer.resize(run.count * width);
  char* out = buffer.data();
  if (letters == kAllBytes && digits_ == 8) {
    // The last word of each key is its number, scrambled.
    for (size_t i = 0; width > 8 && i < run.count; ++i) pattern_.copy(out + i * width, width);
    const uint64_t first = start_ + run.first;
    for (size_t i = 0; i < run.count; ++i) {
      bytes_of(scramble(first + i)).copy(out + i * width + width - 8, 8);
    }
  } else {
    // Keys count upward in the alphabet, so most differ from the one before in a single byte.
    std::string key = pattern_;
    for (uint64_t made = 0; made < run.count;) {
      const uint64_t number = (start_ + run.first + made) % space_;
      uint64_t rest = number;
      for (size_t i = 1; i <= digits_; ++i, rest /= letters)
        key[width - i] = alphabet_[rest % letters];
      for (size_t last = number % letters; last < letters && made < run.count; ++last, ++made) {
        key.copy(out, width);
        out[width - 1] = alphabet_[last];
        out += width;
      }
    }
  }
  return Keys::fixed(buffer.data(), width, run.count);
}

std::string Candidates::key(uint64_t number) const {
  std::string key;
  make({number, 1}, key);
  return key;
}

KeyList Candidates::take(uint64_t count) {
  const Run run = reserve(count);
  skip_unless(run.count == count, "too few keys have this shape: allow longer or richer ones");
  std::string buffer;
  return KeyList(make(run, buffer));
}

}  // namespace wilt
