#include "wilt/checking/sample_filter.h"

#include <algorithm>
#include <cmath>

#include "wilt/base/text.h"

namespace wilt {
namespace {

// Hands `count` keys to `take`, which returns how many of a batch it took, until it leaves one.
// Returns how many it took in all.
template <class Take>
uint64_t in_batches(KeyStream& keys, uint64_t count, const Take& take) {
  uint64_t total = 0;
  while (total < count) {
    const Keys batch = keys.next(std::min<uint64_t>(kBatchKeys, count - total));
    const size_t taken = take(batch);
    total += taken;
    if (taken < batch.size()) break;
  }
  return total;
}

}  // namespace

bool accepts(Target& target, Setting setting) {
  return target.create(setting, Seed::known({})) != nullptr;
}

bool accepts(Context& context, Setting setting) {
  const Conditions kind = conditions_of(setting, Symptom::crash);
  std::vector<Conditions>& fatal = context.fatal_settings;
  if (std::find(fatal.begin(), fatal.end(), kind) != fatal.end()) return true;
  const Outcome outcome = context.attempt(
      [&] { return accepts(context.target, setting) ? Outcome() : skipped(Reason::refused, ""); },
      {.impatient = true});
  if (outcome.status == Status::fail) fatal.push_back(kind);
  return outcome.status != Status::skipped || outcome.reason != Reason::refused;
}

Setting nearest_setting(Context& context, Setting wanted) {
  if (accepts(context, wanted)) return wanted;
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
      if (accepts(context, {capacity, rate})) return {capacity, rate};
    }
  }
  if (context.setting && accepts(context, *context.setting)) return *context.setting;
  throw Skip("the target refused every setting tried: name one with --capacity and --rate",
             Reason::no_setting);
}

SampleFilter::SampleFilter(Target& target, Setting setting, const Seed& seed, KeyStream& keys)
    : target_(&target), setting_(setting), seed_(seed), keys_(&keys) {
  create();
}

SampleFilter::SampleFilter(Context& context, Setting setting)
    : target_(&context.target),
      setting_(setting),
      seed_(draw_seed(context.random)),
      own_keys_(std::make_unique<KeyStream>(context.traits(), context.random)),
      keys_(own_keys_.get()) {
  create();
}

void SampleFilter::create() {
  filter_ = target_->create(setting_, seed_);
  if (!filter_) throw Skip("the target refuses " + describe(setting_), Reason::refused);
}

bool SampleFilter::may_stop_short() const {
  return target_->traits().promised(WILT_SLOTS) &&
         (setting_.capacity < kLeastLoadFrom || stored_ >= kLeastLoad * setting_.capacity);
}

size_t SampleFilter::add(Keys keys) {
  size_t added = 0;
  while (added < keys.size()) {
    const Keys batch = keys.slice(added, kBatchKeys);
    const size_t stored = filter_->insert(batch);
    added += stored;
    stored_ += stored;
    if (stored == batch.size()) continue;
    require(may_stop_short(), Symptom::refusal, "a filter for {} refused {} while it held {}{}",
            describe(setting_), show_key(batch[stored]), grouped(stored_),
            target_->traits().promised(WILT_SLOTS) ? ", under 75% of its capacity" : "");
    break;
  }
  return added;
}

uint64_t SampleFilter::add_ordinary(uint64_t count) {
  return in_batches(*keys_, count, [this](Keys batch) { return add(batch); });
}

uint64_t SampleFilter::offer_ordinary(uint64_t count) {
  return in_batches(*keys_, count, [this](Keys batch) { return filter_->insert(batch); });
}

bool SampleFilter::remove(Key key) {
  const bool removed = filter_->remove(key);
  stored_ -= removed ? 1 : 0;
  return removed;
}

void SampleFilter::seal() {
  if (filter_->seal()) return;
  skip_unless(!may_stop_short(), "the target promises only slots, and could not be built",
              Reason::refused);
  throw Violation(Symptom::refusal,
                  fmt::format("a filter for {} could not be built from {}", describe(setting_),
                              counted(stored_, "distinct key")));
}

SampleFilter& SampleFilter::fill(Keys first) & {
  add(first);
  add_ordinary(setting_.capacity - std::min(stored_, setting_.capacity));
  seal();
  return *this;
}

void SampleFilter::load(std::string_view bytes) {
  filter_ = target_->load(bytes, seed_);
  require(filter_ != nullptr, Symptom::refusal, "refused to load the {} that it saved",
          counted(bytes.size(), "byte"));
}

double SampleFilter::promise() {
  const double rate = filter_->own_rate().value_or(setting_.rate);
  require(rate >= 0 && rate <= 1, "{} gave {}, which is not a probability",
          target_->traits().function_name(Operation::rate), rate);
  return rate;
}

HitCount SampleFilter::ask(Keys keys) {
  uint8_t answers[kBatchKeys];
  HitCount count{.queries = keys.size()};
  for (size_t first = 0; first < keys.size(); first += kBatchKeys) {
    const Keys batch = keys.slice(first, kBatchKeys);
    std::fill_n(answers, batch.size(), 0);
    filter_->contains(batch, answers);
    uint16_t hits = 0;  // narrow, so that the loop takes many answers at once
    for (size_t i = 0; i < batch.size(); ++i) hits += answers[i] != 0 ? 1 : 0;
    count.hits += hits;
  }
  return count;
}

HitCount SampleFilter::ask_ordinary(uint64_t count) {
  HitCount total;
  in_batches(*keys_, count, [&](Keys batch) {
    total += ask(batch);
    return batch.size();
  });
  return total;
}

KeyList SampleFilter::answering(bool answer, Keys keys) {
  KeyList kept;
  for (size_t first = 0; first < keys.size(); first += kBatchKeys) {
    const std::vector<uint8_t> answers = filter_->answers(keys.slice(first, kBatchKeys));
    for (size_t i = 0; i < answers.size(); ++i) {
      if ((answers[i] != 0) == answer) kept.push_back(keys[first + i]);
    }
  }
  return kept;
}

void SampleFilter::require_held(Keys keys) {
  for (size_t first = 0; first < keys.size(); first += kBatchKeys) {
    const KeyList lost = answering(false, keys.slice(first, kBatchKeys));
    if (lost.empty()) continue;
    throw Violation(Symptom::lost_key,
                    fmt::format("a filter for {} that held {} lost the key {}", describe(setting_),
                                grouped(stored_), show_key(lost[0])));
  }
}

void SampleFilter::require_held(KeyStream keys, uint64_t count) {
  in_batches(keys, count, [this](Keys batch) {
    require_held(batch);
    return batch.size();
  });
}

}  // namespace wilt
