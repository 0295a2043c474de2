#include "wilt/attacks/search/slices.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "wilt/attacks/search/movable_cover.h"

namespace wilt {
namespace {

constexpr uint64_t kUnseen = UINT64_MAX, kStraddles = UINT64_MAX - 1;

}  // namespace

std::vector<double> spread_points(uint64_t count) {
  const auto golden = [](uint64_t i) { return std::fmod((i + 1) * std::numbers::phi, 1); };
  std::vector<uint64_t> by_place(count);
  std::iota(by_place.begin(), by_place.end(), 0);
  std::sort(by_place.begin(), by_place.end(),
            [&](uint64_t a, uint64_t b) { return golden(a) < golden(b); });
  std::vector<double> points(count);
  for (uint64_t rank = 0; rank < count; ++rank) points[by_place[rank]] = (rank + 0.5) / count;
  return points;
}

uint64_t affordable_slices(uint64_t candidates, uint64_t needed, uint64_t most) {
  return std::clamp<uint64_t>(std::bit_floor(candidates / needed), 1, most);
}

Enlarged::Enlarged(Attacker& attacker, uint64_t factor)
    : attacker_(attacker),
      real_(std::exchange(attacker.copies,
                          {{factor * attacker.capacity(), attacker.copies.setting.rate}})) {}

Enlarged::~Enlarged() { attacker_.copies = std::move(real_); }

// A slice counts only if all its samples have one real block, and the same bits within it.
std::vector<uint64_t> Enlarged::blocks_of_slices() {
  constexpr uint64_t kSamplesEach = 32;  // these show a part of a tenth in 97 slices of 100
  Locator& larger = *attacker_.locator();
  const uint64_t width = larger.layout.block_bits;
  std::vector<uint64_t> blocks(larger.layout.blocks(), kUnseen);
  Positions in_larger, in_real;
  for (uint64_t seen = 0; seen < kSamplesEach * blocks.size(); seen += kBatchKeys) {
    const Keys keys = attacker_.filler.next(kBatchKeys);
    larger.locate(keys, in_larger, 0);
    real_.locator->locate(keys, in_real, 0);
    for (size_t i = 0; i < keys.size(); ++i) {
      if (in_larger[i].empty() || in_real[i].empty()) continue;
      const uint64_t slice = in_larger[i][0] / width, block = in_real[i][0] / width;
      if (slice >= blocks.size()) continue;
      const bool fits = (blocks[slice] == kUnseen || blocks[slice] == block) &&
                        keeps_its_bits(in_larger[i], in_real[i], width);
      blocks[slice] = fits ? block : kStraddles;
    }
  }
  return blocks;
}

std::vector<Enlarged::Slice> Enlarged::slices_near(const std::vector<double>& points) {
  const Layout real = real_.locator->layout;
  const Locator* larger = attacker_.locator();
  if (larger == nullptr || larger->layout.block_bits != real.block_bits ||
      larger->layout.probes != real.probes) {
    return {};
  }
  const std::vector<uint64_t> blocks = blocks_of_slices();
  std::vector<bool> taken(real.blocks());
  const auto is_free = [&](uint64_t block) { return block < taken.size() && !taken[block]; };
  if (2 * std::count_if(blocks.begin(), blocks.end(), is_free) < std::ssize(blocks)) return {};

  std::vector<Slice> slices;
  for (const double point : points) {
    for (uint64_t step = 0; step < blocks.size(); ++step) {
      const uint64_t number = (static_cast<uint64_t>(point * blocks.size()) + step) % blocks.size();
      if (!is_free(blocks[number])) continue;
      taken[blocks[number]] = true;
      slices.push_back({number, blocks[number]});
      break;
    }
  }
  return slices;
}

}  // namespace wilt
