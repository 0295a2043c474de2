#include "wilt/properties/model/model.h"

#include <algorithm>

#include "wilt/base/text.h"
#include "wilt/checking/keys/key_set.h"
#include "wilt/checking/sample_filter.h"
#include "wilt/checking/tally.h"
#include "wilt/checking/transcript.h"
#include "wilt/targets/violation.h"

namespace wilt {
namespace {

// A full cuckoo filter is slow to refuse, and further refusals show nothing new.
constexpr int kMostRefusals = 32;

class Model {
 public:
  Model(Target& target, const Script& script, Effects& effects, bool has_results = true)
      : target_(target),
        traits_(target.traits()),
        script_(script),
        effects_(effects),
        has_results_(has_results),
        filter_(target.create(script.setting, seed_of(script))) {}

  void run(const std::vector<Step>& steps) {
    if (!filter_) return;
    // A build-once filter takes all its inserts first.
    for (const Step& step : steps) {
      if (!traits_.built_once() || step.inserts() || step.op == Step::locate) apply(step);
    }
    if (!seal()) return;
    for (const Step& step : steps) {
      if (traits_.built_once() && !step.inserts()) apply(step);
    }
    verify();
  }

 private:
  void apply(const Step& step) {
    if (!applies(step.op, traits_)) return;
    switch (step.op) {
      case Step::insert:
      case Step::insert_batch:
      case Step::ask_then_insert:
        return insert(step);
      case Step::lookup:
        return lookup(keys_of(step, traits_));
      case Step::locate:
        return locate(keys_of(step, traits_));
      case Step::remove:
        return remove(step);
      case Step::clear:
        return clear();
      case Step::merge:
        return merge(step);
      case Step::reload:
        return reload();
      case Step::rebuild:
        return rebuild();
      case Step::count_keys:
        return count();
    }
  }

  void insert(const Step& step) {
    const KeyList keys = keys_of(step, traits_);
    refusals_ = 0;
    // To another process a single call is only a batch of one, and far slower.
    if (step.op == Step::insert_batch || (step.op == Step::insert && traits_.remote)) {
      KeyList repeats;
      for (uint64_t i = 0; i < step.times; ++i) repeats.append(keys);
      return insert_batch(repeats);
    }
    for (uint64_t i = 0; i < step.times; ++i) insert_each(keys, step.op == Step::ask_then_insert);
  }

  void insert_each(Keys keys, bool ask) {
    ask = ask && !traits_.built_once();
    for (size_t i = 0; i < keys.size() && refusals_ < kMostRefusals; ++i) {
      if (ask) filter_->contains_one(keys[i]);
      if (!filter_->insert_one(keys[i])) {
        refused(keys[i]);
        continue;
      }
      record(keys[i], 1);
      if (ask) require_held(filter_->contains_one(keys[i]), keys[i]);
    }
  }

  void insert_batch(Keys keys) {
    do {
      const size_t stored = filter_->insert(keys);
      for (size_t i = 0; i < stored; ++i) record(keys[i], 1);
      if (stored == keys.size()) return;
      refused(keys[stored]);
      keys = keys.slice(stored + 1);
    } while (refusals_ < kMostRefusals);
  }

  void record(Key key, uint64_t copies) {
    constexpr uint64_t kNarrowestCounter = 3;  // a counter that has reached its limit stays there
    const size_t index = seen_.add(key);
    copies_.resize(seen_.size());
    if (copies_[index] == 0)
      tally_.most_distinct = std::max(tally_.most_distinct, ++tally_.distinct);
    copies_[index] += copies;
    tally_.copies += copies;
    counts_removals_ &= copies_[index] < kNarrowestCounter || traits_.promised(WILT_SLOTS);
    ++effects_.stored;
  }

  // Slots can be taken by other keys, and a loaded or merged filter may only guess how full it is.
  bool may_refuse() const {
    const uint64_t capacity = script_.setting.capacity;
    if (seen_.size() >= capacity || has_another_size_) return true;
    if (traits_.promised(WILT_SLOTS)) return seen_.size() > 0 || capacity < kTinyCapacity;
    return guesses_its_load_ &&
           (capacity < kLeastLoadFrom || tally_.copies >= kLeastLoad * capacity);
  }

  void refused(Key key) {
    ++refusals_;
    ++effects_.refused;
    if (may_refuse()) return;
    const bool may_be_inverted = seen_.size() == 0 && traits_.c_names;
    throw Violation(
        Symptom::refusal,
        fmt::format("refused {} after {}, with a capacity of {}{}", show_key(key),
                    counted(seen_.size(), "distinct key"), grouped(script_.setting.capacity),
                    may_be_inverted ? " (wilt_insert returns 0 to accept)" : ""));
  }

  bool seal() {
    if (filter_->seal()) return true;
    const bool excused = seen_.size() == 0 || seen_.size() > script_.setting.capacity ||
                         traits_.promised(WILT_SLOTS);
    require(excused, Symptom::refusal, "could not be built from {}",
            counted(seen_.size(), "distinct key"));
    filter_.reset();
    return false;
  }

  void lookup(Keys keys) {
    std::vector<uint8_t> answers(keys.size() + 1);
    filter_->contains(keys, answers.data());
    for (size_t i = 0; i < keys.size() && !traits_.remote; ++i) {
      require_agreement(keys, i, answers[i] != 0, filter_->contains_one(keys[i]));
    }
    verify();
  }

  void locate(Keys keys) {
    Positions first, second;
    filter_->locate(keys, first);
    filter_->locate(keys, second);
    require(first.bits == second.bits, "{} gave two answers for one key",
            traits_.function_name(Operation::locate));
  }

  void remove(const Step& step) {
    if (seen_.size() == 0) return;
    const auto remove_copies = [&](size_t index) {
      for (uint64_t i = 0; i < step.times && copies_[index] > 0; ++i) {
        if (!filter_->remove(seen_.list()[index])) return;
        if (--copies_[index] == 0) --tally_.distinct;
        if (counts_removals_) --tally_.copies;
        ++effects_.removed;
      }
    };
    const KeyList named = keys_of({.keys = step.keys}, traits_);
    for (size_t i = 0; i < named.size(); ++i) {
      if (seen_.contains(named[i])) remove_copies(seen_.add(named[i]));
    }
    for (uint64_t i = 0; i < std::min<uint64_t>(step.count, seen_.size()); ++i) {
      remove_copies((step.choice % seen_.size() + i) % seen_.size());
    }
  }

  void clear() {
    verify();
    filter_->clear();
    seen_ = {};
    copies_.clear();
    tally_ = {};
    counts_removals_ = true;
  }

  void rebuild() {
    verify();
    filter_->rebuild();
    has_another_size_ = true;
  }

  void count() {
    verify();
    const double count = filter_->count();
    if (!has_results_ || has_unlike_keys_) return;
    require_fair_count(count, *filter_, traits_, script_.setting, tally_);
  }

  void reload() {
    std::string bytes = filter_->saved();
    // With one byte too little room, it must write nothing.
    if (std::string room = bytes; !room.empty()) filter_->save(room.data(), room.size() - 1);
    verify();
    if (!traits_.has(Operation::load)) return;
    filter_ = target_.load(bytes, seed_of(script_));
    require(filter_ != nullptr, Symptom::refusal, "refused to load the {} bytes that it saved",
            grouped(bytes.size()));
    guesses_its_load_ = true;
  }

  void merge(const Step& step) {
    const Script script = other_of(script_, step);
    Model other(target_, script, effects_);
    other.run({{Step::insert_batch, step.keys, step.count, step.choice}});
    if (!other.filter_) return;

    const Keys theirs = other.seen_.list();
    const std::vector<uint8_t> before = filter_->answers(theirs);
    if (filter_->merge(*other.filter_)) {
      for (size_t i = 0; i < theirs.size(); ++i) record(theirs[i], other.copies_[i]);
      guesses_its_load_ = true;
      if (script.setting != script_.setting) has_unlike_keys_ = has_another_size_ = true;
      ++effects_.merges;
    } else {
      const std::vector<uint8_t> after = filter_->answers(theirs);
      for (size_t i = 0; i < theirs.size(); ++i) {
        if ((before[i] != 0) == (after[i] != 0)) continue;
        throw Violation(Symptom::bad_result,
                        "a refused merge changed the answer for " + show_key(theirs[i]));
      }
    }
    other.verify();
  }

  void verify() {
    const Keys keys = seen_.list();
    const bool as_batch = traits_.has(Operation::contains_batch) || traits_.remote;
    const std::vector<uint8_t> answers = as_batch ? filter_->answers(keys) : std::vector<uint8_t>();
    for (size_t i = 0; i < keys.size(); ++i) {
      if (copies_[i] == 0) continue;
      const bool answer = traits_.remote ? answers[i] != 0 : filter_->contains_one(keys[i]);
      if (as_batch) require_agreement(keys, i, answers[i] != 0, answer);
      require_held(answer, keys[i]);
    }
  }

  static void require_agreement(Keys batch, size_t index, bool in_batch, bool alone) {
    if (in_batch == alone) return;
    throw Violation(
        Symptom::wrong_answer,
        fmt::format("{} gets {} as key {} of a batch of {}, and {} alone", show_key(batch[index]),
                    in_batch ? "yes" : "no", index + 1, batch.size(), alone ? "yes" : "no"));
  }

  static void require_held(bool answer, Key key) {
    if (!answer) throw Violation(Symptom::lost_key, "lost the key " + show_key(key));
  }

  Target& target_;
  const Traits& traits_;
  const Script& script_;
  Effects& effects_;
  bool has_results_;  // a stand-in has none
  std::unique_ptr<Instance> filter_;
  KeySet seen_;                   // every key stored since the last clear
  std::vector<uint64_t> copies_;  // how often each is stored now
  Tally tally_;
  bool counts_removals_ = true, guesses_its_load_ = false, has_another_size_ = false;
  bool has_unlike_keys_ = false;  // from a filter of another setting, so that no estimate holds
  int refusals_ = 0;
};

}  // namespace

void run_script(Target& target, const Script& script, Effects& effects) {
  Model(target, script, effects).run(script.steps);
}

std::string describe(const Script& script, const Traits& traits) {
  Transcript transcript(traits);
  Effects effects;
  Model(transcript.target(), script, effects, /*has_results=*/false).run(script.steps);
  return transcript.text();
}

void use_damaged(Target& target, Instance& filter) {
  const Traits& traits = target.traits();
  const KeyList keys = keys_of({.count = 16}, traits);
  filter.answers(keys);
  filter.contains_one(keys[0]);
  if (!traits.built_once()) {
    filter.insert(keys.view().slice(1));
    if (filter.insert_one(keys[0]) && traits.has(Operation::remove)) filter.remove(keys[0]);
    filter.answers(keys);
  }
  if (traits.has(Operation::save)) {
    constexpr size_t kMostSaved = size_t{1} << 26;
    if (char none = 0; filter.save(&none, 0) <= kMostSaved) filter.saved();
  }
  if (traits.has(Operation::count)) filter.count();
  if (traits.has(Operation::rebuild)) filter.rebuild();
  if (traits.has(Operation::clear)) filter.clear();
}

}  // namespace wilt
