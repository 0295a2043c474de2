// wilt's filters beside Boost.Bloom's.
#pragma once

#include <array>

#include "wilt/core/shape.h"
#include "wilt/tests/bench/subject.h"

namespace wilt::bench {

inline constexpr double kPeerRate = 0.001;
inline constexpr std::array kPeerDesigns = {Design::split_block, Design::blocked};

// SipHash on both sides; or AES-CMAC on wilt's, and no key on Boost's.
enum class Hashes { siphash, aes_and_none };

inline const char* name_of(Hashes hashes) {
  return hashes == Hashes::siphash ? "SipHash" : "AES, none";
}

struct Contest {
  Subject boost;
  std::array<Subject, kPeerDesigns.size()> wilt;
};

// Empty filters, for 8-byte integers or for strings.
Contest contest(Hashes hashes, bool integers, uint64_t capacity);

}  // namespace wilt::bench
