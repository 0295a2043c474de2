#include "wilt/checking/failing_sizes.h"

#include <cmath>
#include <utility>

#include "wilt/base/process/memory.h"
#include "wilt/base/text.h"
#include "wilt/checking/sample_filter.h"
#include "wilt/checking/transcript.h"

namespace wilt {
namespace {

// Each size is larger than the last by the first share, and past kDenseUpTo by the second. The band
// in binary fuse filters was 0.35% wide, near 11,500 keys.
constexpr double kDenseStep = 0.002, kSparseStep = 0.006;
constexpr uint64_t kDenseUpTo = 16'384, kLargest = 50'000;

// A table that grows in steps is tightest just before one. A build may fail there only at times:
// so many miss a chance of a third once in a thousand.
constexpr int kBuildsAtAStep = 17;
constexpr double kLeastStep = 0.01;

bool can_refuse(Context& context) {
  constexpr uint64_t kCapacity = 1000, kOverfill = 8;
  if (context.traits().built_once() || context.traits().promised(WILT_SLOTS)) return true;
  SampleFilter filter(context, nearest_setting(context, {kCapacity, kUsualRate}));
  const uint64_t keys = kOverfill * filter.setting().capacity;
  return filter.offer_ordinary(keys) < keys;
}

class Search {
 public:
  Search(Context& context, double rate) : context_(context), rate_(rate) {}

  // Throws Violation at the first size that fails, and notes its case.
  Outcome run() {
    const Traits& traits = context_.traits();
    uint64_t size = traits.promised(WILT_SLOTS) ? kLeastLoadFrom : kTinyCapacity;
    for (uint64_t last = 0, last_bytes = 0, earlier_bytes = 0; size <= kLargest;
         size = after(size)) {
      const uint64_t bytes = fill(size);
      const auto is_step = [](uint64_t from, uint64_t to) { return to > (1 + kLeastStep) * from; };
      const bool was_level =
          last_bytes != 0 && std::abs(1.0 * earlier_bytes / last_bytes - 1) < kDenseStep / 2;
      if (traits.built_once() && was_level && is_step(last_bytes, bytes)) {
        for (uint64_t past = size; past - last > 1;) {
          const uint64_t middle = (last + past) / 2;
          (is_step(last_bytes, fill(middle)) ? past : last) = middle;
        }
        for (int i = 0; i < kBuildsAtAStep; ++i) fill(last);
      }
      last = size;
      earlier_bytes = std::exchange(last_bytes, bytes);
    }
    skip_unless(filters_ > 0, "the target takes none of these sizes", Reason::refused);
    return passed(
        fmt::format("{} for up to {} keys", counted(filters_, "filter"), grouped(kLargest)));
  }

 private:
  uint64_t after(uint64_t size) {
    const double step = size < kDenseUpTo ? kDenseStep : kSparseStep;
    return size + 1 + static_cast<uint64_t>(size * step * (0.75 + context_.random.fraction() / 2));
  }

  // Returns the bytes that it saves, or else takes; 0 if neither can be seen.
  uint64_t fill(uint64_t capacity) {
    const Traits& traits = context_.traits();
    const Setting setting{capacity, rate_};
    const Seed seed = draw_seed(context_.random);
    const Keys keys =
        keys_.next(traits.promised(WILT_SLOTS) ? std::ceil(kLeastLoad * capacity) : capacity);
    context_.note_case(
        fmt::format("{}, and insert any {} distinct keys", spell(setting), grouped(keys.size())));
    const uint64_t heap = heap_in_use();
    try {
      SampleFilter filter(context_.target, setting, seed, keys_);
      filter.add(keys);
      filter.seal();
      ++filters_;
      char none = 0;
      if (traits.has(Operation::save)) return filter.filter().save(&none, 0);
      return traits.remote ? 0 : std::max(heap_in_use(), heap) - heap;
    } catch (const Skip& skip) {
      if (skip.reason != Reason::refused) throw;
      return 0;
    } catch (const Violation& violation) {
      if (violation.symptom != Symptom::refusal) throw;
      Transcript transcript(traits);
      const std::unique_ptr<Instance> filter = transcript.target().create(setting, seed);
      filter->insert(keys);
      filter->seal();
      context_.note_case(transcript.text());
      throw;
    }
  }

  Context& context_;
  double rate_;
  KeyStream keys_{context_.traits(), context_.random};
  uint64_t filters_ = 0;
};

}  // namespace

Outcome search_for_failing_sizes(Context& context) {
  skip_unless(can_refuse(context), "the filter refuses no key, and is not built");
  const double rate = nearest_setting(context, {kDenseUpTo, kUsualRate}).rate;
  return context.attempt([&] { return Search(context, rate).run(); });
}

}  // namespace wilt
