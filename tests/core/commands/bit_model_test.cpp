// The built-in targets' model of each design, against the design itself.
#include "wilt/targets/builtin/bit_model.h"

#include <gtest/gtest.h>

#include "wilt/core/designs/design.h"
#include "wilt/core/hashes/siphash.h"

namespace wilt {
namespace {

uint64_t hash_of(uint64_t number) { return SipHash(Seed::known({}))(bytes_of(number)); }

// In one block, a lookup's first bits are those of every choice.
TEST(BitModel, LocatesTheBitsThatALookupReads) {
  for (const Design design : all_designs()) {
    const std::optional<BitModel> model = bit_model_of(design);
    if (!model) continue;
    const DesignLimits limits = limits_of(design);
    for (unsigned width = limits.block_bits.least; width <= limits.block_bits.most; width *= 2) {
      for (unsigned probes = limits.probes.least; probes <= limits.probes.most; ++probes) {
        detail::Storage storage({design, 1, 1, width, probes});
        std::memset(storage.bytes().data(), 77, storage.bytes().size());  // any variant but 0
        const uint64_t hash = hash_of(width + probes);
        std::vector<uint64_t> located(probes);
        model->locate(storage.view(), {&hash, 1}, located.data());
        std::vector<uint64_t> read = detail::spec_of(design).bits_read(storage.view(), hash);
        read.resize(probes);
        EXPECT_EQ(located, read) << name_of(design);
      }
    }
  }
}

TEST(BitModel, AnAimedHashKeepsItsPatternInTheBlockAskedFor) {
  for (const Design design : all_designs()) {
    const std::optional<BitModel> model = bit_model_of(design);
    if (!model) continue;
    const detail::Storage storage(shape_for_rate(50'000, 0.01, {design}));
    const Shape& shape = storage.shape();
    for (const uint64_t block : {uint64_t{0}, uint64_t{77}, shape.blocks - 1}) {
      const uint64_t both[] = {hash_of(block), model->aim(shape, hash_of(block), block)};
      std::vector<uint64_t> bits(2 * shape.probes());
      model->locate(storage.view(), both, bits.data());
      for (unsigned i = 0; i < (shape.has_blocks() ? shape.probes() : 1); ++i) {
        const uint64_t in_block = block * shape.block_bits + bits[i] % shape.block_bits;
        EXPECT_EQ(bits[shape.probes() + i], shape.has_blocks() ? in_block : block);
      }
    }
  }
}

}  // namespace
}  // namespace wilt
