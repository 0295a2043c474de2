// `--set bits=N`, for RocksDB and LevelDB. Both are sized by bits a key, and the header of each
// documents one setting: 10 bits, for a rate of about 1%.
#pragma once

#include <charconv>
#include <string_view>

namespace wilt {

template <class Number>
class BitsOption {
 public:
  bool parse(std::string_view text) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), bits_);
    is_given_ = true;
    return error == std::errc() && end == text.data() + text.size() && bits_ >= 1 && bits_ <= kMost;
  }

  Number bits() const { return bits_; }
  bool is_given() const { return is_given_; }

  // Once the bits are given, the rate that is asked for does not size the filter.
  bool allows(double rate) const { return is_given_ || rate == kDocumentedRate; }

  // More bits do no worse. Of fewer, nothing is promised.
  double promise() const { return bits_ >= kDocumentedBits ? kDocumentedRate : 1; }

 private:
  static constexpr int kDocumentedBits = 10, kMost = 100;  // RocksDB takes any more for 100
  static constexpr double kDocumentedRate = 0.01;

  Number bits_ = kDocumentedBits;
  bool is_given_ = false;
};

}  // namespace wilt
