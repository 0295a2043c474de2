#include "wilt/attacks/search/search.h"

#include <algorithm>
#include <cstring>

#include "wilt/core/detail/parallel.h"

namespace wilt {
namespace {

// `sift(keys, first number, worker, part)` runs on any core, and `take(part)` in order on this one.
template <class Part, class Sift, class Take>
void scan(Candidates& candidates, uint64_t count, size_t batch, unsigned workers, const Part& empty,
          Sift sift, Take take) {
  const Candidates::Run all = candidates.reserve(count);
  const uint64_t part_size = batch * std::max<size_t>(1, 16'384 / batch);
  const uint64_t wave_size = workers == 1 ? 1 : 16 * workers;  // hides the cost of starting threads
  std::vector<Part> parts(wave_size, empty);
  for (uint64_t done = 0; done < all.count; done += wave_size * part_size) {
    const size_t wave = std::min(wave_size, (all.count - done + part_size - 1) / part_size);
    for_each_index(wave, workers, [&](size_t index, unsigned worker) {
      Part part = std::move(parts[index]);  // keeps its memory, away from its neighbours' lines
      part = empty;
      std::string buffer;
      const uint64_t start = done + index * part_size, end = std::min(start + part_size, all.count);
      for (uint64_t at = start; at < end; at += batch) {
        const Candidates::Run run{all.first + at, std::min<uint64_t>(batch, end - at)};
        sift(candidates.make(run, buffer), run.first, worker, part);
      }
      parts[index] = std::move(part);
    });
    for (size_t index = 0; index < wave; ++index) {
      if (!take(parts[index])) return;
    }
  }
}

}  // namespace

void search_by_bits(Attacker& attacker, uint64_t count, bool by_block,
                    const std::function<void(const Positions&, std::vector<uint32_t>&)>& wanted,
                    const std::function<bool(const Matches&)>& take) {
  Locator& locator = *attacker.locator();
  const uint32_t width = by_block ? locator.layout.block_bits : locator.layout.bits;
  struct alignas(64) Scratch {
    Positions positions;
    std::vector<uint32_t> kept;
  };
  std::vector<Scratch> scratch(locator.workers);
  const auto sift = [&](Keys keys, uint64_t first, unsigned worker, Matches& part) {
    auto& [positions, kept] = scratch[worker];
    locator.locate(keys, positions, worker);
    kept.clear();
    wanted(positions, kept);
    for (const uint32_t key : kept) {
      const uint32_t block = static_cast<uint32_t>(positions[key][0]) / width;
      part.blocks.push_back(block);
      part.pool.add(first + key, positions[key], uint64_t{block} * width);
    }
  };
  scan(attacker.candidates, count, locator.batch, locator.workers,
       Matches{Pool(width, locator.layout.probes), {}}, sift, take);
}

Pool search_block(Attacker& attacker, uint64_t block, uint64_t count, size_t enough) {
  const Layout layout = attacker.locator()->layout;
  const uint64_t width = layout.block_bits, origin = block * width;
  Pool pool(width, layout.probes);
  search_by_bits(attacker, count, true,
                 keys_where([=](auto bits) { return bits[0] - origin < width; }),
                 [&](const Matches& part) {
                   for (size_t i = 0; i < part.pool.size() && pool.size() < enough; ++i) {
                     pool.add(part.pool, i);
                   }
                   return pool.size() < enough;
                 });
  return pool;
}

std::vector<uint64_t> search_by_answers(Attacker& attacker, SampleFilter& copy, uint64_t count,
                                        size_t enough) {
  const Traits& traits = attacker.target.traits();
  const bool shared = traits.reentrant && traits.promised(WILT_CONCURRENT_LOOKUPS);
  const auto sift = [&](Keys keys, uint64_t first, unsigned, std::vector<uint64_t>& part) {
    uint8_t answers[kBatchKeys + 8] = {};
    copy.filter().contains(keys, answers);
    for (size_t i = 0; i < keys.size(); i += 8) {
      uint64_t eight = 0;
      std::memcpy(&eight, answers + i, 8);
      for (size_t j = i; eight != 0 && j < i + 8; ++j) {
        if (answers[j] != 0) part.push_back(first + j);
      }
    }
  };
  std::vector<uint64_t> found;
  scan(attacker.candidates, count, kBatchKeys, shared ? core_count() : 1, std::vector<uint64_t>(),
       sift, [&](const std::vector<uint64_t>& part) {
         found.insert(found.end(), part.begin(), part.end());
         return found.size() < enough;
       });
  found.resize(std::min(found.size(), enough));
  return found;
}

KeyList keys_of(const Attacker& attacker, const Pool& pool, std::span<const uint32_t> indices) {
  KeyList keys;
  for (const uint32_t index : indices) keys.push_back(attacker.candidates.key(pool.number(index)));
  return keys;
}

}  // namespace wilt
