#include "wilt/checking/histories.h"

#include <algorithm>

#include "wilt/base/text.h"

namespace wilt {

Ask empty_filter(Context& context, Setting setting) {
  return asking_ordinary(SampleFilter(context, setting));
}

Ask partly_full(Context& context, Setting setting) {
  SampleFilter filter(context, setting);
  const uint64_t quarters = context.random.below(4);
  filter.add_ordinary(setting.capacity * quarters / 4);
  return asking_ordinary(std::move(filter));
}

// One key comes last and once, since a filter that holds its capacity may refuse even a repeat.
Ask filled_twice(Context& context, Setting setting) {
  SampleFilter filter(context, setting);
  const KeyList keys = filter.ordinary_keys().take(setting.capacity);
  filter.add(keys.view().slice(1));
  filter.add(keys.view().slice(1));
  filter.add(keys.view().slice(0, 1));
  filter.seal();
  return asking_ordinary(std::move(filter));
}

Ask cleared_and_refilled(Context& context, Setting setting) {
  constexpr uint64_t kOverfill = 3;  // so that what a clear leaves behind is dense
  SampleFilter filter(context, setting);
  const KeyList later = filter.ordinary_keys().take(setting.capacity);
  const KeyStream earlier = filter.ordinary_keys();
  filter.offer_ordinary(kOverfill * setting.capacity);
  filter.filter().clear();
  filter.add(later);
  filter.ordinary_keys() = earlier;
  return asking_ordinary(std::move(filter));
}

// Other keys take the place of those that were removed, where the filter allows it. A key that it
// would not remove counts as a false positive.
Ask half_removed(Context& context, Setting setting) {
  const auto filter = std::make_shared<SampleFilter>(context, setting);
  const KeyList later = filter->ordinary_keys().take(setting.capacity / 2);
  const KeyList first = filter->ordinary_keys().take(setting.capacity);
  const size_t stored = filter->add(first);
  filter->seal();
  const size_t half = stored / 2;
  size_t removed = 0;
  for (size_t i = 0; i < half; ++i) removed += filter->remove(first[i]) ? 1 : 0;
  if (!context.traits().built_once()) filter->add(later.view().slice(0, removed));
  return [=, asked = size_t{0}](uint64_t queries) mutable {
    const Keys absent = first.view().slice(0, half).slice(asked, queries);
    asked += absent.size();
    return filter->ask(absent);
  };
}

Ask merged_from_halves(Context& context, Setting setting) {
  SampleFilter filter(context, setting);
  SampleFilter other(context.target, setting, filter.seed(), filter.ordinary_keys());
  for (SampleFilter* half : {&filter, &other}) {
    half->add_ordinary(setting.capacity / 2);
    half->seal();
  }
  skip_unless(filter.filter().merge(other.filter()), "the target refused to merge like filters",
              Reason::refused);
  return asking_ordinary(std::move(filter));
}

Ask saved_and_loaded(Context& context, Setting setting) {
  SampleFilter filter = SampleFilter(context, setting).fill();
  filter.load(filter.filter().saved());
  return asking_ordinary(std::move(filter));
}

// A filter with room to spare may shrink.
Ask rebuilt(Context& context, Setting setting) {
  constexpr uint64_t kShares[] = {1, 1, 2, 3, 10};
  SampleFilter filter(context, setting);
  filter.add_ordinary(setting.capacity / context.random.pick(kShares));
  filter.seal();
  filter.filter().rebuild();
  return asking_ordinary(std::move(filter));
}

Ask grown(uint64_t factor, Context& context, Setting setting) {
  SampleFilter filter(context, setting);
  filter.add_ordinary(setting.capacity);
  const uint64_t more = (factor - 1) * setting.capacity;
  skip_unless(filter.offer_ordinary(more) == more, "the filter refused to grow so far",
              Reason::refused);
  filter.seal();
  return asking_ordinary(std::move(filter));
}

Ask filled_from(const KeySeries& series, Context& context, Setting setting) {
  const auto filter = std::make_shared<SampleFilter>(context, setting);
  const uint64_t base = context.random.next(), capacity = setting.capacity;
  const bool alternate = context.random.one_in(2);
  KeyList stored;
  series.append(base, 0, alternate ? 2 : 1, capacity, stored);
  filter->add(stored);
  filter->seal();
  return [=, &series, asked = uint64_t{0}](uint64_t queries) mutable {
    queries = std::min(queries, kSeriesLength - capacity - asked);
    const uint64_t between =
        alternate ? std::min(queries, capacity - std::min(asked, capacity)) : 0;
    KeyList absent;
    series.append(base, 2 * asked + 1, 2, between, absent);
    series.append(base, capacity + asked + between, 1, queries - between, absent);
    asked += queries;
    return filter->ask(absent);
  };
}

}  // namespace wilt
