// Where `split-block` puts a key's bits, as the Parquet format's BloomFilter.md defines it.
#pragma once

#include <cstdint>

namespace wilt::detail::split_block {

inline constexpr unsigned kWords = 8, kWordBits = 32, kBlockBits = kWords * kWordBits;

// A word's bit is the top five bits of the hash's low half times that word's factor.
alignas(32) inline constexpr uint32_t kFactors[kWords] = {
    0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d, 0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31};
inline constexpr int kShift = 27;

inline uint64_t block_of(uint64_t hash, uint64_t blocks) { return (hash >> 32) * blocks >> 32; }

// Its position in the whole array.
inline uint64_t bit_of(uint64_t hash, unsigned word, uint64_t blocks) {
  return block_of(hash, blocks) * kBlockBits + word * kWordBits +
         (static_cast<uint32_t>(hash) * kFactors[word] >> kShift);
}

}  // namespace wilt::detail::split_block
