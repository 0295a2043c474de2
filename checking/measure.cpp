#include "wilt/checking/measure.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "wilt/checking/keys/key_stream.h"
#include "wilt/core/detail/distributions.h"
#include "wilt/core/filter.h"
#include "wilt/core/sealed.h"

namespace wilt {
namespace {

constexpr uint64_t kLeastFilters = 8, kMostFilters = 1 << 20, kLineBits = 512;

constexpr double kUpperEnd = 0.975;  // of a 95% interval

// What one filter showed.
struct Trial {
  double rate = 0, variance = 0, max_load = 0, overflow_share = 0, lines = 0;
};

template <class Visit>
void for_each_batch(KeyStream& stream, uint64_t count, Visit visit) {
  for (uint64_t done = 0; done < count; done += kBatchKeys) {
    visit(stream.next(std::min<uint64_t>(kBatchKeys, count - done)));
  }
}

class LoadCounter {
 public:
  LoadCounter(const Shape& shape, const Seed& seed)
      : hash_(seed), loads_(shape.has_blocks() ? shape.blocks : 0) {}

  void add(const View& view, Key key) {
    if (loads_.empty()) return;
    const Rules& rules = rules_of(view.shape.design);
    const uint64_t hash = hash_(key), home = rules.home(view, hash);
    ++loads_[home];
    overflowed_ += rules.choices > 1 && home != candidate(hash, 0, loads_.size());
  }

  void report(double keys, Trial& trial) const {
    for (const double load : loads_) {
      trial.variance += std::pow(load - keys / loads_.size(), 2) / loads_.size();
      trial.max_load = std::max(trial.max_load, load);
    }
    trial.overflow_share = overflowed_ / keys;
  }

 private:
  SipHash hash_;
  std::vector<uint32_t> loads_;
  uint64_t overflowed_ = 0;
};

// The lines that hold the table entries and the bits that a lookup tests.
size_t lines_read(const Table& table, uint64_t hash) {
  const Shape& shape = table.shape();
  const Rules& rules = rules_of(shape.design);
  std::vector<uint64_t> probes(shape.hashes), lines;
  table.kernels().locate(table.view(), &hash, 1, probes.data());
  const auto read_block = [&](uint64_t block) {
    for (const uint64_t bit : probes) {
      lines.push_back((block * shape.block_bits + bit % shape.block_bits) / kLineBits);
    }
  };
  if (is_built_once(shape.design)) {
    const uint64_t home = rules.home(table.view(), hash);
    read_block(home);
    // A last choice has no threshold to read, but may have a variant.
    const unsigned entries = rules.table_bytes > 1 ? rules.choices : rules.choices - 1;
    for (unsigned choice = 0; choice < entries; ++choice) {
      const uint64_t block = candidate(hash, choice, shape.blocks);
      lines.push_back((shape.array_bits() + 8 * block * rules.table_bytes) / kLineBits);
      if (block == home) break;
    }
  } else {
    for (const uint64_t bit : probes) lines.push_back(bit / kLineBits);
    if (rules.choices > 1) read_block(candidate(hash, 0, shape.blocks));
  }
  std::sort(lines.begin(), lines.end());
  return std::unique(lines.begin(), lines.end()) - lines.begin();
}

Trial ask(const FilterBase<SipHash>& filter, KeyStream& stream, uint64_t lookups, Random& random) {
  uint64_t hits = 0;
  std::vector<uint8_t> answers(kBatchKeys);
  for_each_batch(stream, lookups, [&](Keys keys) {
    filter.may_contain(keys, answers);
    hits += std::accumulate(answers.begin(), answers.begin() + keys.size(), 0U);
  });
  const uint64_t samples = std::min<uint64_t>(1 + lookups / 256, 4096);
  double lines = 0;
  for (uint64_t i = 0; i < samples; ++i) lines += lines_read(filter.table(), random.next());
  return {.rate = 1.0 * hits / lookups, .lines = lines / samples};
}

Trial run_trial(const Shape& shape, uint64_t lookups, Random random) {
  const Seed seed = random.seed();
  KeyStream stream(8, random);
  LoadCounter loads(shape, seed);
  Trial trial;
  if (is_built_once(shape.design)) {
    KeyStream again = stream;
    Builder builder(seed);
    for_each_batch(stream, shape.capacity, [&](Keys keys) { builder.add(keys); });
    const SealedFilter filter = builder.build(shape);
    for_each_batch(again, shape.capacity, [&](Keys keys) {
      for (size_t i = 0; i < keys.size(); ++i) loads.add(filter.table().view(), keys[i]);
    });
    trial = ask(filter, stream, lookups, random);
  } else {
    Filter filter(shape, seed);
    for_each_batch(stream, shape.capacity, [&](Keys keys) {
      for (size_t i = 0; i < keys.size(); ++i) {
        loads.add(filter.table().view(), keys[i]);
        filter.insert(keys[i]);
      }
    });
    trial = ask(filter, stream, lookups, random);
  }
  loads.report(shape.capacity, trial);
  return trial;
}

Measurement summarise(const Shape& shape, const std::vector<Trial>& trials, uint64_t lookups_each) {
  const double count = trials.size();
  const auto mean = [&](double Trial::*field) {
    double sum = 0;
    for (const Trial& trial : trials) sum += trial.*field;
    return sum / count;
  };
  const double rate = mean(&Trial::rate), lookups = count * lookups_each;
  double squares = 0;
  for (const Trial& trial : trials) squares += std::pow(trial.rate - rate, 2);
  // Student's interval over filters, but never narrower than Wilson's for the hits alone, which is
  // taken on its wider side.
  const double student =
      student_quantile(kUpperEnd, trials.size() - 1) * std::sqrt(squares / (count - 1) / count);
  const double z = normal_quantile(kUpperEnd);
  const double counting =
      (z * z / 2 + z * std::sqrt(rate * (1 - rate) * lookups + z * z / 4)) / lookups;
  const double half_width = std::max(student, counting);
  return {.shape = shape,
          .rate = rate,
          .rate_low = std::max(0.0, rate - half_width),
          .rate_high = std::min(1.0, rate + half_width),
          .load_spread = std::sqrt(mean(&Trial::variance)),
          .max_load = mean(&Trial::max_load),
          .overflow_share = mean(&Trial::overflow_share),
          .lines_per_lookup = mean(&Trial::lines),
          .filters = trials.size(),
          .lookups = trials.size() * lookups_each};
}

}  // namespace

Measurement measure(const Shape& shape, double precision, uint64_t run_seed, unsigned workers) {
  // Filters differ by about one part in the root of their blocks, so more hits than that in one
  // filter would add little.
  const double hits_in_all = std::pow(normal_quantile(kUpperEnd) / precision, 2);
  const double hits_each = std::clamp<double>(shape.blocks, 1, 1 + hits_in_all / kLeastFilters);
  const auto lookups_each = static_cast<uint64_t>(std::clamp<double>(
      hits_each / expected_rate(shape), 256, 1.0 * kMeasureBudget / kLeastFilters));
  const uint64_t most = std::clamp(kMeasureBudget / std::max(lookups_each, shape.capacity),
                                   kLeastFilters, kMostFilters);
  std::vector<Trial> trials;
  for (;;) {
    const size_t done = trials.size();
    trials.resize(std::min(most, done + std::max(kLeastFilters, done / 4)));
    for_each_index(trials.size() - done, workers, [&](size_t i, unsigned) {
      trials[done + i] = run_trial(shape, lookups_each, Random(run_seed, std::to_string(done + i)));
    });
    Measurement result = summarise(shape, trials, lookups_each);
    result.precise = result.rate_high - result.rate_low <= 2 * precision * result.rate;
    if (result.precise || trials.size() == most) return result;
  }
}

}  // namespace wilt
