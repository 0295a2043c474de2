#include "wilt/checking/measure.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "wilt/checking/keys/key_stream.h"
#include "wilt/core/designs/design.h"
#include "wilt/core/detail/distributions.h"
#include "wilt/core/filter.h"
#include "wilt/core/sealed.h"

namespace wilt {
namespace {

constexpr uint64_t kLeastFilters = 8, kMostFilters = 1 << 20, kLineBits = 512;
constexpr uint64_t kLeastLookups = 256;  // in a filter, so that making it is not all the work

constexpr double kUpperEnd = 0.975;  // of a 95% interval

// What one filter showed.
struct Trial {
  double rate = 0, variance = 0, max_load = 0, overflow_share = 0, lines = 0, stashed = 0;
};

template <class Visit>
void for_each_batch(KeyStream& stream, uint64_t count, Visit visit) {
  for (uint64_t done = 0; done < count; done += kBatchKeys) {
    visit(stream.next(std::min<uint64_t>(kBatchKeys, count - done)));
  }
}

class LoadCounter {
 public:
  // `filter` outlives the counter.
  explicit LoadCounter(const detail::FilterBase<SipHash>& filter)
      : spec_(detail::spec_of(filter.shape().design)),
        view_(filter.storage().view()),
        hash_(filter.seed()),
        loads_(spec_.has_blocks() ? view_.shape.blocks : 0) {}

  // Call it before the key is inserted, or after the filter is built.
  void add(Key key) {
    if (loads_.empty()) return;
    const detail::Placement placement = spec_.place(view_, hash_(key));
    ++loads_[placement.block];
    overflowed_ += placement.overflowed;
  }

  void report(double keys, Trial& trial) const {
    for (const double load : loads_) {
      trial.variance += std::pow(load - keys / loads_.size(), 2) / loads_.size();
      trial.max_load = std::max(trial.max_load, load);
    }
    trial.overflow_share = overflowed_ / keys;
  }

 private:
  const detail::DesignSpec& spec_;
  detail::View view_;
  SipHash hash_;
  std::vector<uint32_t> loads_;
  uint64_t overflowed_ = 0;
};

size_t lines_read(const detail::View& view, uint64_t hash) {
  std::vector<uint64_t> lines = detail::spec_of(view.shape.design).bits_read(view, hash);
  for (uint64_t& bit : lines) bit /= kLineBits;
  std::sort(lines.begin(), lines.end());
  return std::unique(lines.begin(), lines.end()) - lines.begin();
}

Trial ask(const detail::FilterBase<SipHash>& filter, KeyStream& stream, uint64_t lookups,
          Random& random) {
  uint64_t hits = 0;
  std::vector<uint8_t> answers(kBatchKeys);
  for_each_batch(stream, lookups, [&](Keys keys) {
    filter.may_contain(keys, answers);
    hits += std::accumulate(answers.begin(), answers.begin() + keys.size(), 0U);
  });
  // Lookups differ little in the lines that they read, so a few of them give the mean.
  constexpr uint64_t kLookupsPerSample = 256, kMostSamples = 4096;
  const uint64_t samples = std::min(1 + lookups / kLookupsPerSample, kMostSamples);
  double lines = 0;
  for (uint64_t i = 0; i < samples; ++i)
    lines += lines_read(filter.storage().view(), random.next());
  return {.rate = 1.0 * hits / lookups, .lines = lines / samples};
}

Trial try_built_once(const Shape& shape, uint64_t lookups, Random random) {
  Builder builder(draw_seed(random));
  KeyStream stream(sizeof(uint64_t), random), again = stream;
  for_each_batch(stream, shape.capacity, [&](Keys keys) { builder.add(keys); });
  const SealedFilter filter = builder.build(shape);
  LoadCounter loads(filter);
  for_each_batch(again, shape.capacity, [&](Keys keys) {
    for (size_t i = 0; i < keys.size(); ++i) loads.add(keys[i]);
  });
  Trial trial = ask(filter, stream, lookups, random);
  loads.report(shape.capacity, trial);
  trial.stashed = filter.shape().stashed;
  return trial;
}

Trial try_key_by_key(const Shape& shape, uint64_t lookups, Random random) {
  Filter filter(shape, draw_seed(random));
  KeyStream stream(sizeof(uint64_t), random);
  LoadCounter loads(filter);
  for_each_batch(stream, shape.capacity, [&](Keys keys) {
    for (size_t i = 0; i < keys.size(); ++i) {
      loads.add(keys[i]);
      filter.insert(keys[i]);
    }
  });
  Trial trial = ask(filter, stream, lookups, random);
  loads.report(shape.capacity, trial);
  return trial;
}

Measurement summarise(Shape shape, const std::vector<Trial>& trials, uint64_t lookups_each) {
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
  shape.stashed = std::round(mean(&Trial::stashed));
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
      hits_each / expected_rate(shape), kLeastLookups, 1.0 * kMeasureBudget / kLeastFilters));
  const uint64_t most = std::clamp(kMeasureBudget / std::max(lookups_each, shape.capacity),
                                   kLeastFilters, kMostFilters);
  const auto run_trial = is_built_once(shape.design) ? try_built_once : try_key_by_key;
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
