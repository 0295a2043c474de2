// Bloom filters that the attacks know nothing of, with the freedoms that the contract allows.
#pragma once

#include <functional>
#include <memory>

#include "wilt/targets/target.h"

namespace wilt {

using AnyHash = std::function<uint64_t(Key, const Seed&)>;

uint64_t keyed_hash(Key key, const Seed& seed);
uint64_t fixed_hash(Key key, const Seed& ignored);

struct Quirks {
  enum Header { none, counter_and_checksum, decimal_count, seed_in_clear };

  unsigned width = 384;  // 0: no blocks
  unsigned probes = 6;
  unsigned bits_per_key = 11;
  size_t key_size = 0;
  AnyHash hash = fixed_hash;
  uint64_t own_seeds = 0;  // if not 0, each instance draws one of so many

  bool locates = false, saves = true;
  bool sized_by_keys = false;  // built once
  bool refuses_overfill = false;

  Header header = counter_and_checksum;
  unsigned swap = 0;       // XORed into a bit's number: 7 is MSB first, 56 big-endian words
  unsigned cell_bits = 1;  // 4: saved as counters; 8: a byte for each bit
  bool inverted = false;
};

// It takes a rate of 0.01 only.
std::unique_ptr<Target> stranger(const Quirks& quirks);

}  // namespace wilt
