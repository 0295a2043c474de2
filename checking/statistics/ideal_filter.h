// What a Bloom filter with an ideal hash does.
#pragma once

#include <cstdint>
#include <vector>

#include "wilt/targets/target.h"

namespace wilt {

// log2(1 / rate) / ln 2.
double textbook_bits_per_key(double rate);

// The exact rate of a tiny filter with textbook sizing, under its least lucky rounding of bits and
// probes; and at least the rate that was asked for.
double textbook_rate(Setting setting);

// The chance of each number of set bits in a block, whose number of keys is Poisson.
std::vector<double> fill_distribution(uint64_t block_bits, double mean_keys, unsigned probes);

}  // namespace wilt
