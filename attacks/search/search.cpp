#include "wilt/attacks/search/search.h"

#include <algorithm>
#include <cstring>

#include "wilt/core/detail/parallel.h"

namespace wilt {
namespace {

// Goes through `count` candidates in parts. `examine(keys, first number, worker, part)` runs on any
// core, and `take(part)` in order on this one, until it returns false.
template <class Part, class Examine, class Take>
void scan(Attacker& attacker, uint64_t count, size_t batch, unsigned workers, const Part& empty,
          Examine examine, const Take& take) {
  // Threads are started anew for each round. So much work hides the cost of that.
  constexpr size_t kKeysInAPart = 16'384, kPartsForEachWorker = 16;
  Candidates& candidates = attacker.candidates;
  const Candidates::Run all = candidates.reserve(count);
  const uint64_t part_size = batch * std::max<size_t>(1, kKeysInAPart / batch);
  std::vector<Part> parts(workers == 1 ? 1 : kPartsForEachWorker * workers, empty);
  for (uint64_t done = 0; done < all.count; done += parts.size() * part_size) {
    const size_t in_round = std::min(parts.size(), (all.count - done + part_size - 1) / part_size);
    for_each_index(in_round, workers, [&](size_t index, unsigned worker) {
      // A local part reuses the old one's memory, and shares no cache line with another thread's.
      Part part = std::move(parts[index]);
      part = empty;
      std::string buffer;
      const uint64_t start = done + index * part_size, end = std::min(start + part_size, all.count);
      for (uint64_t at = start; at < end; at += batch) {
        const Candidates::Run run{all.first + at, std::min<uint64_t>(batch, end - at)};
        examine(candidates.make(run, buffer), run.first, worker, part);
      }
      parts[index] = std::move(part);
    });
    for (size_t index = 0; index < in_round; ++index) {
      if (!take(parts[index])) return;
    }
    attacker.count_tried(std::min(in_round * part_size, all.count - done));
  }
}

}  // namespace

void search_by_bits(Attacker& attacker, uint64_t count, bool by_block,
                    const std::function<void(const Positions&, std::vector<uint32_t>&)>& wanted,
                    const std::function<bool(const Matches&)>& take) {
  Locator& locator = *attacker.locator();
  const uint32_t width = by_block ? locator.layout.block_bits : locator.layout.bits;
  constexpr size_t kCacheLine = 64;
  struct alignas(kCacheLine) Scratch {
    Positions positions;
    std::vector<uint32_t> kept;
  };
  std::vector<Scratch> scratch(locator.workers);
  const auto examine = [&](Keys keys, uint64_t first, unsigned worker, Matches& part) {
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
  scan(attacker, count, locator.batch, locator.workers,
       Matches{Pool(width, locator.layout.probes), {}}, examine, take);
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

Pool pool_in_block(Attacker& attacker, uint64_t block, uint64_t count) {
  // Blocks need not be equally likely. This allows for one that is 32 times less so than the mean.
  constexpr uint64_t kLongerSearch = 4, kShortfall = 8;
  const uint64_t blocks = attacker.locator()->layout.blocks();
  Pool pool = search_block(attacker, block, kLongerSearch * count * blocks, count);
  skip_unless(pool.size() > count / kShortfall, "too few keys of this shape land in the block");
  return pool;
}

KeyList keys_in_block(Attacker& attacker, uint64_t block, uint64_t count) {
  const Pool pool = pool_in_block(attacker, block, count);
  KeyList keys;
  for (size_t i = 0; i < pool.size(); ++i) keys.push_back(attacker.candidates.key(pool.number(i)));
  return keys;
}

std::vector<uint64_t> search_by_answers(Attacker& attacker, SampleFilter& copy, uint64_t count,
                                        size_t enough) {
  const Traits& traits = attacker.target.traits();
  const bool shared = traits.reentrant && traits.promised(WILT_CONCURRENT_LOOKUPS);
  const auto examine = [&](Keys keys, uint64_t first, unsigned, std::vector<uint64_t>& part) {
    // Nearly all answers are no, so they are read eight at a time.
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
  scan(attacker, count, kBatchKeys, shared ? core_count() : 1, std::vector<uint64_t>(), examine,
       [&](const std::vector<uint64_t>& part) {
         found.insert(found.end(), part.begin(), part.end());
         return found.size() < enough;
       });
  found.resize(std::min(found.size(), enough));
  return found;
}

KeyList keys_by_answers(Attacker& attacker, SampleFilter& copy, uint64_t count, size_t enough) {
  KeyList keys;
  for (const uint64_t number : search_by_answers(attacker, copy, count, enough)) {
    keys.push_back(attacker.candidates.key(number));
  }
  return keys;
}

KeyList keys_of(const Attacker& attacker, const Pool& pool, std::span<const uint32_t> indices) {
  KeyList keys;
  for (const uint32_t index : indices) keys.push_back(attacker.candidates.key(pool.number(index)));
  return keys;
}

}  // namespace wilt
