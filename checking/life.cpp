#include "wilt/checking/life.h"

#include <algorithm>

#include "wilt/base/text.h"
#include "wilt/checking/tally.h"
#include "wilt/checking/transcript.h"

namespace wilt {
namespace {

class Living {
 public:
  Living(Context& context, Setting setting)
      : target_(context.target),
        setting_(setting),
        filter_(context, setting),
        keys_(filter_.ordinary_keys()) {}

  void apply(Stage stage) {
    const uint64_t wanted = stage.load * setting_.capacity,
                   more = wanted - std::min(wanted, load());
    Instance& filter = filter_.filter();
    switch (stage.operation) {
      case Operation::merge:
        return merge(more);
      case Operation::remove:
        return remove(std::min(held(), load() - std::min(wanted, load())));
      case Operation::clear:
        filter.clear();
        ++clears_;
        first_ = end_;
        stayed_ = most_held_ = 0;
        return;
      case Operation::save:
        guesses_its_load_ = true;
        return filter_.load(filter.saved());
      case Operation::rebuild:
        was_rebuilt_ = true;
        return filter.rebuild();
      case Operation::count:
        return require_fair_count(filter.count(), filter, target_.traits(), setting_,
                                  {held(), load(), most_held_});
      default:
        return insert(more);
    }
  }

  // All of them if they are few, and otherwise runs from all over.
  void require_keys_held() {
    constexpr uint64_t kRuns = 64, kRunLength = 4096;
    const uint64_t stride = std::max(held() / kRuns, kRunLength);
    for (uint64_t last = end_; last > first_; last -= std::min(stride, last - first_)) {
      const uint64_t count = std::min(kRunLength, last - first_);
      const KeyList lost = filter_.answering(false, keys_.after(last - count).take(count));
      if (lost.empty()) continue;
      throw Violation(Symptom::lost_key,
                      fmt::format("a filter for {} that held {} lost the key {}",
                                  describe(setting_), grouped(held()), show_key(lost[0])));
    }
  }

  HitCount ask(uint64_t queries) {
    const uint64_t gone = std::min(queries, first_ - std::min(asked_, first_));
    filter_.ordinary_keys() = keys_.after(asked_);
    HitCount count = filter_.ask_ordinary(gone);
    filter_.ordinary_keys() = keys_.after(asked_ + gone + held());
    count += filter_.ask_ordinary(queries - gone);
    asked_ += queries;
    return count;
  }

 private:
  uint64_t held() const { return end_ - first_; }
  uint64_t load() const { return held() + stayed_; }

  void grow_by(uint64_t count) {
    end_ += count;
    most_held_ = std::max(most_held_, load());
  }

  bool may_refuse() const {
    if (was_rebuilt_ || load() >= setting_.capacity) return true;
    return (guesses_its_load_ || target_.traits().promised(WILT_SLOTS)) &&
           (setting_.capacity < kLeastLoadFrom || load() >= kLeastLoad * setting_.capacity);
  }

  void insert(uint64_t count) {
    filter_.ordinary_keys() = keys_.after(end_);
    const uint64_t stored = filter_.offer_ordinary(count);
    grow_by(stored);
    require(stored == count || may_refuse(), Symptom::refusal,
            "a filter for {} refused a key while it held {}", describe(setting_), grouped(load()));
    if (!target_.traits().built_once()) return;
    skip_unless(stored == count, "the filter stopped short", Reason::refused);
    filter_.seal();
  }

  // The other filter is cleared as often, in case that changes a salt.
  void merge(uint64_t count) {
    KeyStream theirs = keys_.after(end_);
    SampleFilter other(target_, setting_, filter_.seed(), theirs);
    for (uint64_t i = 0; i < clears_; ++i) other.filter().clear();
    const uint64_t stored = other.offer_ordinary(count);
    if (!filter_.filter().merge(other.filter())) return insert(count);
    guesses_its_load_ = true;
    grow_by(stored);
  }

  // The oldest keys go first.
  void remove(uint64_t count) {
    KeyStream oldest = keys_.after(first_);
    for (; count > 0; --count, ++first_)
      stayed_ += filter_.filter().remove(oldest.next(1)[0]) ? 0 : 1;
  }

  Target& target_;
  Setting setting_;
  SampleFilter filter_;
  const KeyStream keys_;
  uint64_t first_ = 0, end_ = 0;  // of the keys that it holds
  uint64_t stayed_ = 0;           // keys that it would not remove
  uint64_t most_held_ = 0, clears_ = 0, asked_ = 0;
  bool guesses_its_load_ = false, was_rebuilt_ = false;
};

}  // namespace

std::optional<Condition> condition_of(Operation operation) {
  switch (operation) {
    case Operation::merge:
      return Condition::merge;
    case Operation::remove:
      return Condition::removal;
    case Operation::clear:
      return Condition::clear;
    case Operation::save:
      return Condition::save;
    case Operation::rebuild:
      return Condition::rebuild;
    case Operation::count:
      return Condition::count;
    default:
      return std::nullopt;
  }
}

Ask live(const Life& life, Context& context, Setting setting) {
  const auto filter = std::make_shared<Living>(context, setting);
  for (const Stage stage : life) {
    if (stage.operation == Operation::clear || stage.operation == Operation::count)
      filter->require_keys_held();
    filter->apply(stage);
  }
  filter->require_keys_held();
  return std::bind_front(&Living::ask, filter);
}

std::string describe(const Life& life, Setting setting) {
  std::string text = fmt::format("f1 = {}, with any seed", spell(setting));
  for (const auto [operation, load] : life) {
    const std::string until = "until it holds " + grouped(load * setting.capacity);
    switch (operation) {
      case Operation::insert:
        text += "\ninsert(f1, new random keys), " + until;
        break;
      case Operation::merge:
        text += "\nmerge(f1, a like filter of new random keys), " + until;
        break;
      case Operation::remove:
        text += "\nremove(f1, its oldest keys), " + until;
        break;
      case Operation::save:
        text += "\nf1 = load(save(f1))";
        break;
      default:
        text += fmt::format("\n{}(f1)", row_of(operation).name);
    }
  }
  return text + "\ncontains(f1, the keys that it holds, those that are gone, and new ones)";
}

}  // namespace wilt
