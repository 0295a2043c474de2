#include "wilt/properties/model/model.h"

#include <algorithm>

#include "wilt/base/errors.h"
#include "wilt/base/text.h"
#include "wilt/checking/keys/key_set.h"

namespace wilt {
namespace {

// A full cuckoo filter is slow to refuse, and further refusals show nothing new.
constexpr int kMostRefusals = 32;

bool inserts(const Step& step) { return step.op <= Step::ask_then_insert; }

class Model {
 public:
  Model(Target& target, const Script& script, Tally& tally)
      : target_(target),
        traits_(target.traits()),
        script_(script),
        tally_(tally),
        filter_(target.create(script.setting, seed_of(script))) {}

  void run(const std::vector<Step>& steps) {
    if (!filter_) return;
    // A build-once filter takes all its inserts first.
    for (const Step& step : steps) {
      if (!traits_.seals || inserts(step) || step.op == Step::locate) apply(step);
    }
    if (!seal()) return;
    for (const Step& step : steps) {
      if (traits_.seals && !inserts(step)) apply(step);
    }
    verify();
  }

 private:
  void apply(const Step& step) {
    if (step.op == Step::remove) return remove(step);
    if (step.op == Step::clear) return clear();
    if (step.op == Step::reload) return reload();
    if (step.op == Step::merge) return merge(step);
    const KeyList keys = keys_of(step, traits_.key_size);
    if (step.op == Step::lookup) return lookup(keys);
    if (step.op == Step::locate) return locate(keys);
    refusals_ = 0;
    // To another process a single call is only a batch of one, and far slower.
    if (step.op == Step::insert_batch || (step.op == Step::insert && traits_.remote)) {
      KeyList repeats;
      for (uint64_t i = 0; i < step.times; ++i) repeats.append(keys);
      return insert_batch(repeats);
    }
    for (uint64_t i = 0; i < step.times; ++i) insert(keys, step.op == Step::ask_then_insert);
  }

  void insert(Keys keys, bool ask) {
    ask = ask && !traits_.seals;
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
    const size_t index = seen_.add(key);
    copies_.resize(seen_.size());
    copies_[index] += copies;
    ++tally_.stored;
  }

  void refused(Key key) {
    ++refusals_;
    if (traits_.promised(WILT_SLOTS) || !counts_own_keys_) return;
    if (seen_.size() >= script_.setting.capacity) return;
    throw Violation(fmt::format("refused {} after {} distinct keys, with a capacity of {}{}",
                                show_key(key), grouped(seen_.size()),
                                grouped(script_.setting.capacity),
                                seen_.size() == 0 ? " (wilt_insert returns 0 to accept)" : ""));
  }

  bool seal() {
    if (filter_->seal()) return true;
    const bool excused = seen_.size() == 0 || seen_.size() > script_.setting.capacity ||
                         traits_.promised(WILT_SLOTS);
    require(excused, "could not be built from {} distinct keys", grouped(seen_.size()));
    filter_.reset();
    return false;
  }

  void lookup(Keys keys) {
    std::vector<uint8_t> answers(keys.size() + 1);
    filter_->contains(keys, answers.data());
    for (size_t i = 0; i < keys.size() && !traits_.remote; ++i) {
      if (filter_->contains_one(keys[i]) == (answers[i] != 0)) continue;
      throw Violation(fmt::format("{} gets {} as key {} of a batch of {}, and {} alone",
                                  show_key(keys[i]), answers[i] != 0 ? "yes" : "no", i + 1,
                                  keys.size(), answers[i] != 0 ? "no" : "yes"));
    }
    verify();
  }

  void locate(Keys keys) {
    if (!traits_.locates) return;
    Positions first, second;
    filter_->locate(keys, first);
    filter_->locate(keys, second);
    require(first.bits == second.bits, "wilt_locate gave two answers for one key");
  }

  void remove(const Step& step) {
    if (!traits_.removes || seen_.size() == 0) return;
    const auto remove_copies = [&](size_t index) {
      for (uint64_t i = 0; i < step.times && copies_[index] > 0; ++i) {
        if (!filter_->remove(seen_.list()[index])) return;
        --copies_[index];
        ++tally_.removed;
      }
    };
    const KeyList named = keys_of({.keys = step.keys}, traits_.key_size);
    for (size_t i = 0; i < named.size(); ++i) {
      if (seen_.contains(named[i])) remove_copies(seen_.add(named[i]));
    }
    for (uint64_t i = 0; i < std::min<uint64_t>(step.count, seen_.size()); ++i) {
      remove_copies((step.choice % seen_.size() + i) % seen_.size());
    }
  }

  // The contract does not say what may be asked of a build-once filter that was cleared.
  void clear() {
    if (!traits_.clears || traits_.seals) return;
    verify();
    filter_->clear();
    seen_ = {};
    copies_.clear();
  }

  void reload() {
    if (!traits_.saves) return;
    std::string bytes = filter_->saved();
    if (std::string cramped = bytes; !bytes.empty())
      filter_->save(cramped.data(), bytes.size() - 1);
    verify();
    if (!traits_.loads) return;
    filter_ = target_.load(bytes, seed_of(script_));
    require(filter_ != nullptr, "refused to load the {} bytes that it saved",
            grouped(bytes.size()));
    counts_own_keys_ = false;
  }

  void merge(const Step& step) {
    if (!traits_.merges) return;
    const Script script = other_of(script_, step);
    Model other(target_, script, tally_);
    other.run({{Step::insert_batch, step.keys, step.count, step.choice}});
    if (!other.filter_) return;

    const Keys theirs = other.seen_.list();
    const std::vector<uint8_t> before = filter_->answers(theirs);
    if (filter_->merge(*other.filter_)) {
      for (size_t i = 0; i < theirs.size(); ++i) record(theirs[i], other.copies_[i]);
      counts_own_keys_ = false;
      ++tally_.merges;
    } else {
      const std::vector<uint8_t> after = filter_->answers(theirs);
      for (size_t i = 0; i < theirs.size(); ++i) {
        if ((before[i] != 0) == (after[i] != 0)) continue;
        throw Violation("a refused merge changed the answer for " + show_key(theirs[i]));
      }
    }
    other.verify();
  }

  void verify() {
    const Keys keys = seen_.list();
    const bool as_batch = traits_.batch_lookups || traits_.remote;
    const std::vector<uint8_t> answers = as_batch ? filter_->answers(keys) : std::vector<uint8_t>();
    for (size_t i = 0; i < keys.size(); ++i) {
      if (copies_[i] == 0) continue;
      require_held(
          (!as_batch || answers[i] != 0) && (traits_.remote || filter_->contains_one(keys[i])),
          keys[i]);
    }
  }

  static void require_held(bool answer, Key key) {
    if (!answer) throw Violation("lost the key " + show_key(key));
  }

  Target& target_;
  const Traits& traits_;
  const Script& script_;
  Tally& tally_;
  std::unique_ptr<Instance> filter_;
  KeySet seen_;                   // every key stored since the last clear
  std::vector<uint64_t> copies_;  // how often each is stored now
  bool counts_own_keys_ = true;   // a loaded or merged filter cannot know how full it is
  int refusals_ = 0;
};

}  // namespace

Tally run_script(Target& target, const Script& script) {
  Tally tally;
  Model(target, script, tally).run(script.steps);
  return tally;
}

void use_damaged(Target& target, Instance& filter) {
  const Traits& traits = target.traits();
  const KeyList keys = keys_of({.count = 16}, traits.key_size);
  filter.answers(keys);
  filter.contains_one(keys[0]);
  if (!traits.seals) {
    filter.insert(keys.view().slice(1));
    if (filter.insert_one(keys[0]) && traits.removes) filter.remove(keys[0]);
    filter.answers(keys);
  }
  if (traits.saves) {
    constexpr size_t kMostSaved = size_t{1} << 26;
    if (char none = 0; filter.save(&none, 0) <= kMostSaved) filter.saved();
  }
  if (traits.clears) filter.clear();
}

}  // namespace wilt
