// FNV-1a XORs a byte into its state and multiplies by a prime P. The XOR adds some small number d,
// so n bytes take the state h to h P^n + sum(d_i P^(n - i)). Reaching a given hash is therefore
// finding a short vector d with a given weighted sum modulo 2^64, which lattice rounding does.
#include "wilt/targets/builtin/inverses/fnv1a.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "wilt/core/hashes/fnv1a.h"
#include "wilt/core/keys.h"

namespace wilt {
namespace {

constexpr uint64_t kPrime = weak::Fnv1a::kPrime;
constexpr size_t kFreeBytes = 16;  // each then needs to move by about 2^(64 / 16)

struct Steps {
  std::array<int32_t, kFreeBytes> d{};
  uint64_t sum = 0;  // weighted

  int32_t dot(const Steps& other) const {
    return std::inner_product(d.begin(), d.end(), other.d.begin(), 0);
  }
  void add(const Steps& other, int32_t times) {
    for (size_t i = 0; i < kFreeBytes; ++i) d[i] += times * other.d[i];
    sum += static_cast<uint64_t>(times) * other.sum;
  }
  void add_or_subtract(const Steps& other) { add(other, dot(other) > 0 ? -1 : 1); }
};

using Basis = std::array<Steps, kFreeBytes>;

void shorten(Basis& basis) {
  for (bool changed = true; changed;) {
    changed = false;
    for (Steps& a : basis) {
      for (const Steps& b : basis) {
        if (&a == &b || 2 * std::abs(a.dot(b)) <= b.dot(b)) continue;
        a.add_or_subtract(b);
        changed = true;
      }
    }
  }
}

// Entry t is a short vector whose sum has t as its lowest set bit. The basis spans the vectors
// whose sums are multiples of 2^t, and is narrowed one bit at a time, which keeps its numbers
// small.
std::array<Steps, 64> steps_by_lowest_bit() {
  Basis basis;
  uint64_t weight = 1;
  for (size_t i = kFreeBytes; i-- > 0;) {
    basis[i].d[i] = 1;
    basis[i].sum = weight *= kPrime;
  }
  std::array<Steps, 64> by_bit;
  for (size_t bit = 0; bit < by_bit.size(); ++bit) {
    const auto odd = [bit](const Steps& steps) { return (steps.sum >> bit & 1) != 0; };
    std::stable_sort(basis.begin(), basis.end(),
                     [](const Steps& a, const Steps& b) { return a.dot(a) < b.dot(b); });
    Steps& shortest = *std::find_if(basis.begin(), basis.end(), odd);
    by_bit[bit] = shortest;
    for (Steps& other : basis) {
      if (&other != &shortest && odd(other)) other.add_or_subtract(shortest);
    }
    shortest.add(by_bit[bit], 1);
    shorten(basis);
  }
  return by_bit;
}

Steps steps_with_sum(uint64_t sum) {
  static const std::array<Steps, 64> by_bit = steps_by_lowest_bit();
  Steps steps;
  for (size_t bit = 0; bit < by_bit.size(); ++bit) {
    if (((steps.sum ^ sum) >> bit & 1) != 0) steps.add_or_subtract(by_bit[bit]);
  }
  return steps;
}

}  // namespace

std::string fnv1a_preimage(uint64_t start, uint64_t hash, uint64_t nonce) {
  // A step fails if it would carry out of the state's lowest byte; another opening then tries
  // again.
  for (uint32_t attempt = 0;; ++attempt) {
    std::string key = std::string(bytes_of(nonce)).append(bytes_of<uint32_t>(attempt));
    uint64_t state = start;
    for (const char byte : key) state = (state ^ static_cast<uint8_t>(byte)) * kPrime;
    uint64_t unaided = state;
    for (size_t i = 0; i < kFreeBytes; ++i) unaided *= kPrime;
    for (const int32_t step : steps_with_sum(hash - unaided).d) {
      const auto byte = static_cast<uint8_t>(state ^ (state + step));
      key += static_cast<char>(byte);
      state = (state ^ byte) * kPrime;
    }
    if (state == hash) return key;
  }
}

}  // namespace wilt
