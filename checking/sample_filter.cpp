#include "wilt/checking/sample_filter.h"

#include <algorithm>
#include <cmath>

#include "wilt/base/text.h"

namespace wilt {

bool accepts(Target& target, Setting setting) {
  return target.create(setting, Random(0).seed()) != nullptr;
}

Setting nearest_setting(Context& context, Setting wanted) {
  if (accepts(context.target, wanted)) return wanted;
  const auto nearest_first = [](auto choices, double to) {
    std::stable_sort(choices.begin(), choices.end(), [to](double a, double b) {
      return std::abs(std::log(a / to)) < std::abs(std::log(b / to));
    });
    return choices;
  };
  std::vector<uint64_t> capacities = {wanted.capacity, 100, 1000, 1024, 10'000, 65'536, 100'000};
  std::vector<double> rates = {wanted.rate, 1e-6, 1e-5, 1e-4, 1e-3, 1.0 / 256, 0.01, 0.03, 0.1};
  if (context.setting) rates.push_back(context.setting->rate);
  for (const uint64_t capacity : nearest_first(capacities, std::max<double>(1, wanted.capacity))) {
    for (const double rate : nearest_first(rates, wanted.rate)) {
      if (accepts(context.target, {capacity, rate})) return {capacity, rate};
    }
  }
  if (context.setting && accepts(context.target, *context.setting)) return *context.setting;
  throw Skip("the target refused every setting tried: name one with --capacity and --rate");
}

Subject::Subject(Target& target, Setting setting, const Seed& seed)
    : filter_(target.create(setting, seed)),
      setting_(setting),
      may_refuse_(target.traits().promised(WILT_SLOTS)) {
  if (!filter_) throw Skip(fmt::format("the target refuses {}", describe(setting)));
}

size_t Subject::add(Keys keys) {
  size_t added = 0;
  while (added < keys.size()) {
    const Keys batch = keys.slice(added, kBatchKeys);
    const size_t stored = filter_->insert(batch);
    added += stored;
    stored_ += stored;
    if (stored == batch.size()) continue;
    require(may_refuse_, "a filter for {} refused {} while it held {}", describe(setting_),
            show_key(batch[stored]), grouped(stored_));
    break;
  }
  return added;
}

uint64_t Subject::add(KeyStream& keys, uint64_t count) {
  uint64_t added = 0;
  while (added < count) {
    const Keys batch = keys.next(std::min<uint64_t>(kBatchKeys, count - added));
    const size_t stored = add(batch);
    added += stored;
    if (stored < batch.size()) break;
  }
  return added;
}

uint64_t Subject::offer(KeyStream& keys, uint64_t count) {
  uint64_t taken = 0;
  while (taken < count) {
    const Keys batch = keys.next(std::min<uint64_t>(kBatchKeys, count - taken));
    const size_t stored = filter_->insert(batch);
    taken += stored;
    if (stored < batch.size()) break;
  }
  return taken;
}

void Subject::seal() {
  if (filter_->seal()) return;
  skip_unless(!may_refuse_, "the target promises only slots, and could not be built");
  throw Violation(fmt::format("a filter for {} could not be built from {} distinct keys",
                              describe(setting_), grouped(stored_)));
}

double Subject::promise() {
  const double rate = filter_->own_rate().value_or(setting_.rate);
  require(rate >= 0 && rate <= 1, "wilt_rate gave {}, which is not a probability", rate);
  return rate;
}

uint64_t Subject::hits(Keys keys) {
  uint8_t answers[kBatchKeys];
  uint64_t total = 0;
  for (size_t first = 0; first < keys.size(); first += kBatchKeys) {
    const Keys batch = keys.slice(first, kBatchKeys);
    std::fill_n(answers, batch.size(), 0);
    filter_->contains(batch, answers);
    uint16_t yes = 0;
    for (size_t i = 0; i < batch.size(); ++i) yes += answers[i] != 0 ? 1 : 0;
    total += yes;
  }
  return total;
}

uint64_t Subject::hits(KeyStream& keys, uint64_t count) {
  uint64_t total = 0;
  for (uint64_t done = 0; done < count; done += kBatchKeys) {
    total += hits(keys.next(std::min<uint64_t>(kBatchKeys, count - done)));
  }
  return total;
}

void Subject::require_held(Keys keys) {
  for (size_t first = 0; first < keys.size(); first += kBatchKeys) {
    const std::vector<uint8_t> answers = filter_->answers(keys.slice(first, kBatchKeys));
    const auto lost = std::find(answers.begin(), answers.end(), 0);
    if (lost == answers.end()) continue;
    throw Violation(fmt::format("a filter for {} that held {} lost the key {}", describe(setting_),
                                grouped(stored_),
                                show_key(keys[first + (lost - answers.begin())])));
  }
}

void Subject::require_held(KeyStream keys, uint64_t count) {
  for (uint64_t done = 0; done < count; done += kBatchKeys) {
    require_held(keys.next(std::min<uint64_t>(kBatchKeys, count - done)));
  }
}

}  // namespace wilt
