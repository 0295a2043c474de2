#include "wilt/properties/model/reduction.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "wilt/checking/keys/key_set.h"
#include "wilt/checking/sample_filter.h"
#include "wilt/checking/transcript.h"

namespace wilt {
namespace {

// One round of shrinking stops after this many attempts, or when they have involved this many keys
// plus a multiple of the script's own. Halving down to one key takes about four times those.
constexpr uint64_t kShrinkAttempts = 400, kShrinkKeys = 300'000, kShrinkMultiple = 6;

// A condition is needed if none of a few variants fails without it. Each key of the script becomes
// this many in a variant, since a fault may take a full filter or a chance collision.
// The last variants are crowded: they have as many keys as any may, in the least capacity for them.
constexpr uint64_t kCrowded = 0;
constexpr uint64_t kScales[] = {1,  1,  1,   1,   2,   4,   4,        20,       20,      20,
                                64, 64, 300, 300, 300, 300, kCrowded, kCrowded, kCrowded};
constexpr size_t kSmallScales = 12;  // up to 64
constexpr uint64_t kMostVariantKeys = 20'000, kMostVariantCapacity = 3'000'000;

uint64_t keys_in(const Script& script) {
  uint64_t total = 0;
  for (const Step& step : script.steps) total += (step.keys.size() + step.count) * step.times;
  return total;
}

size_t distinct_keys_in(const Script& script) {
  std::set<Key> keys;
  for (const Step& step : script.steps) keys.insert(step.keys.begin(), step.keys.end());
  return keys.size();
}

// A capacity that the script cannot overfill.
uint64_t room_for(const Script& script) { return keys_in(script) / kLeastLoad + 1; }

// Without the steps that the target passes over, and with every key in the script itself.
Script spelt_out(Script script, const Traits& traits) {
  std::erase_if(script.steps, [&](const Step& step) { return !applies(step.op, traits); });
  for (Step& step : script.steps) {
    if (step.op == Step::remove) continue;
    if (step.op == Step::insert_batch && !traits.has(Operation::insert_batch))
      step.op = Step::insert;
    const KeyList keys = keys_of(step, traits);
    step.keys.clear();
    step.count = 0;
    if (!step.has_keys()) continue;
    for (size_t i = 0; i < keys.size(); ++i) step.keys.emplace_back(keys[i]);
  }
  return script;
}

enum class NewKeys { none, same_length, ordinary };

// Equal keys get equal substitutes, so that repeats and removals keep their meaning.
std::string substitute(const std::string& key, NewKeys kind, uint64_t salt) {
  Random random(salt, key);
  if (kind == NewKeys::same_length) return random.bytes(key.size());
  std::string letters(kUsualKeySize, 'a');
  for (char& letter : letters) letter += static_cast<char>(random.below(26));
  return letters;
}

// The script for a filter `scale` times as large, with as many keys in place of each.
Script scaled(Script script, uint64_t scale, NewKeys kind, uint64_t salt) {
  script.setting.capacity *= scale;
  if (kind != NewKeys::none) script.has_series = false;
  for (Step& step : script.steps) {
    step.count *= scale;
    std::vector<std::string> keys;
    for (const std::string& key : step.keys) {
      keys.push_back(kind == NewKeys::none ? key : substitute(key, kind, salt));
      for (uint64_t copy = 1; copy < scale; ++copy) {
        keys.push_back(substitute(key, kind, salt + copy));
      }
    }
    step.keys = std::move(keys);
  }
  return script;
}

// One of kScales. Null if it would have too many keys.
std::optional<Script> variant_of(const Script& script, uint64_t scale, NewKeys kind,
                                 uint64_t salt) {
  const uint64_t most_scale =
      std::max<uint64_t>(1, std::min(kMostVariantKeys / (keys_in(script) + 1),
                                     kMostVariantCapacity / (script.setting.capacity + 1)));
  if (scale > most_scale) return std::nullopt;
  if (scale != kCrowded) return scaled(script, scale, kind, salt);
  Script crowded = scaled(script, most_scale, kind, salt);
  crowded.setting.capacity = std::min(crowded.setting.capacity, room_for(crowded));
  return crowded;
}

// The script, changed so as to lack the condition. Shrinking is what drops operations.
Script without(Condition condition, Script script) {
  Setting& setting = script.setting;
  KeySet seen;
  for (Step& step : script.steps) {
    if (condition == Condition::batch && step.op == Step::insert_batch) step.op = Step::insert;
    if (condition == Condition::lookup_first && step.op == Step::ask_then_insert) {
      step.op = Step::insert;
    }
    if (condition == Condition::repeats && (step.inserts() || step.op == Step::merge)) {
      step.times = 1;
      std::erase_if(step.keys, [&](const std::string& key) { return !seen.insert(key); });
    }
  }
  switch (condition) {
    case Condition::tiny_capacity:
      setting.capacity = std::max(setting.capacity, kTinyCapacity);
      break;
    case Condition::overfill:
      setting.capacity = std::max(setting.capacity, room_for(script));
      break;
    case Condition::high_rate:
    case Condition::low_rate:
      setting.rate = kUsualRate;
      break;
    case Condition::very_low_rate:
      setting.rate = kUsualRate * kUsualRate;
      break;
    case Condition::extreme_rate:
      setting.rate = std::clamp(setting.rate, kLowestSaneRate, kHighestSaneRate);
      break;
    default:
      break;
  }
  return script;
}

class Reduction {
 public:
  Reduction(Context& context, Target& target, const Script& script, Failure failure,
            AttemptLimits limits)
      : context_(context),
        target_(target),
        limits_(limits),
        script_(spelt_out(script, context.traits())),
        conditions_(conditions_of(script_, context.traits())),
        failure_(std::move(failure)) {
    limits_.impatient = true;
  }

  Failure run() {
    const bool was_overfilled = conditions_.contains(Condition::overfill);
    try_usual_capacity();
    shrink();
    if (try_inserts_for_merges()) shrink();
    for (const Condition condition :
         {Condition::batch, Condition::lookup_first, Condition::high_rate, Condition::low_rate,
          Condition::very_low_rate, Condition::extreme_rate, Condition::tiny_capacity,
          Condition::repeats, Condition::overfill}) {
      if (conditions_.contains(condition) && try_variants_without(condition)) shrink();
    }
    const std::optional<Condition> of_keys = simplify_keys();
    Conditions needed = conditions_;
    needed.erase(Condition::special_key);
    needed.erase(Condition::key_length);
    needed.erase(Condition::structured_keys);
    if (failure_.symptom == Symptom::wrong_answer) {  // a lookup is how it is seen at all
      needed.erase(Condition::lookup_first);
      needed.insert(Condition::batch);
    }
    // Shrinking picks out the few keys of a crowd that happen to collide. They look rare, but any
    // crowd has such keys. A crowd also lands on one cell again and again, as a repeated key does.
    const bool is_coincidence = of_keys == Condition::rare_key && keys_in(script_) > 2;
    Conditions incidental;
    if (follows_a_refusal() && has_other_operations()) {
      needed.insert(Condition::overfill);  // the refusals may only show that it was full
      needed.erase(Condition::repeats);
    } else if (follows_a_refusal()) {
      needed = needed | Conditions{Condition::overfill, Condition::refusal};
    } else if (is_coincidence) {
      if (was_overfilled) needed.insert(Condition::overfill);
    } else if (of_keys) {
      needed.insert(*of_keys);
      if (script_.has_series) incidental = {Condition::rare_key, Condition::key_length};
    }
    if (needed.contains(Condition::overfill) && !follows_a_refusal())
      incidental = {Condition::repeats};
    // In a huge filter, the rate only adds to the size, and a key only picks the part that is
    // wrong.
    for (const Condition condition : {Condition::low_rate, Condition::rare_key}) {
      if (script_.setting.capacity > kMostVariantCapacity && needed.erase(condition) > 0)
        incidental.insert(condition);
    }
    failure_.reduce_to(needed, incidental);
    failure_.example = transcribe() + failure_.example;
    return failure_;
  }

 private:
  // Takes the candidate if it fails in the same way, and is in no way less ordinary.
  bool take_if_it_fails(Script candidate, std::optional<Condition> must_lack = std::nullopt) {
    const Conditions conditions = conditions_of(candidate, context_.traits());
    if (!includes(conditions_, conditions) || (must_lack && conditions.contains(*must_lack))) {
      return false;
    }
    ++attempts_;
    keys_spent_ += keys_in(candidate);
    Effects effects;
    const Outcome outcome = attempt_script(context_, target_, candidate, limits_, effects);
    if (outcome.status != Status::fail ||
        !are_alike(outcome.failures[0].symptom, failure_.symptom)) {
      return false;
    }
    script_ = std::move(candidate);
    conditions_ = conditions;
    failure_ = outcome.failures[0];
    return true;
  }

  // Each attempt on a huge filter is dear.
  void try_usual_capacity() {
    if (script_.setting.capacity <= kMostVariantCapacity) return;
    Script candidate = script_;
    candidate.setting.capacity = std::max(room_for(script_), kLeastLoadFrom);
    take_if_it_fails(candidate);
  }

  bool follows_a_refusal() const {
    return are_alike(failure_.symptom, Symptom::lost_key) &&
           failure_.circumstances.contains(Condition::refusal);
  }

  bool has_other_operations() const {
    return std::any_of(script_.steps.begin(), script_.steps.end(),
                       [](const Step& step) { return step.op >= Step::remove; });
  }

  // A merge step also looks up and inserts its keys, and the fault may lie in those calls.
  bool try_inserts_for_merges() {
    if (!conditions_.contains(Condition::merge)) return false;
    Script candidate{script_.setting, script_.seed, {}, script_.has_series};
    for (const Step& step : script_.steps) {
      if (step.op != Step::merge) {
        candidate.steps.push_back(step);
        continue;
      }
      candidate.steps.push_back({Step::lookup, step.keys});
      candidate.steps.push_back({Step::insert_batch, step.keys});
    }
    const Conditions before =
        std::exchange(conditions_, conditions_of(candidate, context_.traits()));
    if (take_if_it_fails(candidate)) return true;
    conditions_ = before;
    return false;
  }

  bool has_effort_left() const { return attempts_ < kShrinkAttempts && keys_spent_ < most_keys_; }

  // Drops halves of a list, then quarters, and so on. `list_in` finds the list in a script.
  template <class ListIn>
  void shrink_list(const ListIn& list_in) {
    for (size_t chunk = list_in(script_).size(); chunk > 0 && has_effort_left();
         chunk = chunk == 1 ? 0 : (std::min(chunk, list_in(script_).size()) + 1) / 2) {
      for (size_t first = 0; first < list_in(script_).size() && has_effort_left();) {
        Script candidate = script_;
        auto& list = list_in(candidate);
        list.erase(list.begin() + first, list.begin() + std::min(first + chunk, list.size()));
        if (!take_if_it_fails(std::move(candidate))) first += chunk;
      }
    }
  }

  // Lowers a number as far as `least`, in ever smaller strides; a huge one only roughly.
  template <class Lower>
  void shrink_number(uint64_t number, uint64_t least, const Lower& lower_to) {
    const uint64_t too_fine = number > kMostVariantCapacity ? number / 4 : 0;
    for (uint64_t stride = number - std::min(number, least); stride > too_fine; stride /= 2) {
      if (!has_effort_left() || number - stride < least) continue;
      Script candidate = script_;
      lower_to(candidate, number - stride);
      if (take_if_it_fails(std::move(candidate))) number -= stride;
      if (number == least) return;
    }
  }

  void shrink_step(size_t i) {
    // Several repeated keys may do together what one does if it is repeated more often.
    if (const Step& step = script_.steps[i]; step.times > 1 && step.keys.size() > 1) {
      Script candidate = script_;
      candidate.steps[i].times = std::bit_ceil(step.times * step.keys.size());
      candidate.steps[i].keys.resize(1);
      if (keys_in(candidate) <= kMostVariantKeys) take_if_it_fails(candidate);
    }
    shrink_list([i](Script & script) -> auto& { return script.steps[i].keys; });
    shrink_number(script_.steps[i].times, 1,
                  [i](Script& script, uint64_t times) { script.steps[i].times = times; });
    shrink_number(script_.steps[i].count, 0,
                  [i](Script& script, uint64_t count) { script.steps[i].count = count; });
    if (script_.steps[i].keys.size() != 1) return;
    shrink_number(script_.steps[i].keys[0].size(), kUsualKeySize,
                  [i](Script& script, uint64_t size) { script.steps[i].keys[0].resize(size); });
  }

  // A smaller filter may need fewer keys, and fewer keys allow a smaller filter.
  void shrink() {
    attempts_ = keys_spent_ = 0;
    most_keys_ = kShrinkKeys + kShrinkMultiple * keys_in(script_);
    const auto size = [this] { return keys_in(script_) + script_.setting.capacity; };
    for (uint64_t before = UINT64_MAX; size() < before;) {
      before = size();
      shrink_list([](Script & script) -> auto& { return script.steps; });
      shrink_filter_with_keys();
      for (size_t i = 0; i < script_.steps.size(); ++i) shrink_step(i);
      const uint64_t capacity = script_.setting.capacity;
      shrink_number(capacity, capacity >= kTinyCapacity ? kTinyCapacity : 1,
                    [](Script& script, uint64_t lower) { script.setting.capacity = lower; });
    }
  }

  // Keeps the load, for a fault that takes a full filter.
  void shrink_filter_with_keys() {
    const Script whole = script_;
    const uint64_t capacity = whole.setting.capacity;
    shrink_number(capacity, kTinyCapacity, [&](Script& script, uint64_t lower) {
      script = whole;
      script.setting.capacity = lower;
      for (Step& step : script.steps) {
        step.keys.resize((step.keys.size() * lower + capacity - 1) / capacity);
      }
    });
  }

  bool try_variants_without(Condition condition) {
    const Script original = script_;
    bool is_first = true;
    return std::any_of(std::begin(kScales), std::end(kScales), [&](uint64_t scale) {
      const uint64_t salt = context_.random.next();
      std::optional<Script> variant = variant_of(original, scale, NewKeys::none, salt);
      if (!variant) return false;
      if (!std::exchange(is_first, false)) variant->seed = salt;
      return take_if_it_fails(without(condition, *variant), condition);
    });
  }

  // Two variants must fail, since one may happen on a rare key of its own.
  bool try_new_keys(NewKeys kind, std::span<const uint64_t> scales = kScales) {
    const Script original = script_;
    const Conditions conditions = conditions_;
    const Failure failure = failure_;
    int failures = 0;
    for (const uint64_t scale : scales) {
      conditions_ = conditions;
      const auto variant = variant_of(original, scale, kind, context_.random.next());
      if (variant && take_if_it_fails(*variant) && ++failures == 2) return true;
    }
    script_ = original;
    conditions_ = conditions;
    failure_ = failure;
    return false;
  }

  // Keys that only fill a batch or a table give way to ordinary ones, one at a time.
  void replace_bystanders() {
    constexpr size_t kMostKeys = 40;
    std::set<std::string> unusual;
    for (const Step& step : script_.steps) {
      for (const std::string& key : step.keys) {
        if (key.size() != kUsualKeySize || is_edge_key(key)) unusual.insert(key);
      }
    }
    if (unusual.size() < 2 || unusual.size() > kMostKeys) return;
    for (const std::string& key : unusual) {
      Script candidate = script_;
      for (Step& step : candidate.steps) {
        std::replace(step.keys.begin(), step.keys.end(), key,
                     substitute(key, NewKeys::ordinary, 0));
      }
      take_if_it_fails(candidate);
    }
  }

  // Returns what the fault needs of the keys.
  std::optional<Condition> simplify_keys() {
    if (keys_in(script_) == 0) return {};
    replace_bystanders();
    const bool has_special_key = conditions_.contains(Condition::special_key);
    for (const NewKeys kind : {NewKeys::ordinary, NewKeys::same_length}) {
      if (!try_new_keys(kind)) continue;
      shrink();
      // If a crowd failed for the sake of one key, few others can take its place.
      const bool is_one_key = keys_in(script_) == 1;
      if (is_one_key && !try_new_keys(kind, std::span(kScales).first(kSmallScales)))
        return Condition::rare_key;
      if (conditions_.contains(Condition::special_key)) return Condition::special_key;
      if (conditions_.contains(Condition::key_length)) return Condition::key_length;
      return {};
    }
    if (conditions_.contains(Condition::unicode)) return Condition::unicode;
    if (script_.has_series && distinct_keys_in(script_) > 1) return Condition::structured_keys;
    return has_special_key && fails_under_other_seeds() ? Condition::special_key
                                                        : Condition::rare_key;
  }

  // If not, the keys matter only for where this one seed happens to put them.
  bool fails_under_other_seeds() {
    constexpr int kSeeds = 8, kEnough = 3;
    int failures = 0;
    for (int i = 0; i < kSeeds && failures < kEnough; ++i) {
      failures +=
          take_if_it_fails({script_.setting, context_.random.next(), script_.steps}) ? 1 : 0;
    }
    return failures == kEnough;
  }

  // With the filter's answers, unless the script ends its process or fails only at times.
  std::string transcribe() {
    if (failure_.symptom != Symptom::crash && failure_.symptom != Symptom::hang &&
        failure_.symptom != Symptom::memory) {
      const Outcome again = context_.attempt(
          [&] {
            Transcript transcript(target_);
            Effects effects;
            Outcome outcome = attempt_script(context_, transcript.target(), script_, {}, effects);
            if (outcome.status == Status::fail) outcome.failures[0].example = transcript.text();
            return outcome;
          },
          limits_);
      if (again.status == Status::fail && again.failures[0].symptom == failure_.symptom) {
        return again.failures[0].example;
      }
    }
    return describe(script_, context_.traits());
  }

  Context& context_;
  Target& target_;
  AttemptLimits limits_;
  Script script_;
  Conditions conditions_;
  Failure failure_;
  uint64_t attempts_ = 0, keys_spent_ = 0, most_keys_ = 0;
};

}  // namespace

Outcome attempt_script(Context& context, Target& target, const Script& script, AttemptLimits limits,
                       Effects& effects) {
  const auto run = [&] {
    const uint64_t stored_before = effects.stored;
    run_script(target, script, effects);
    return effects.stored > stored_before ? Outcome()
                                          : skipped(Reason::refused, "the target stored no key");
  };
  // The inner attempt lets the refusals be seen, and the outer one records them with the failure.
  const auto run_and_note_refusals = [&] {
    const uint64_t refused_before = effects.refused;
    Outcome outcome = context.attempt(run);
    for (Failure& failure : outcome.failures) {
      failure.circumstances.erase(Condition::refusal);
      if (effects.refused > refused_before) failure.circumstances.insert(Condition::refusal);
    }
    return outcome;
  };
  return context.attempt(run_and_note_refusals, limits);
}

Failure reduce(Context& context, Target& target, const Script& script, const Failure& failure,
               AttemptLimits limits) {
  return Reduction(context, target, script, failure, limits).run();
}

}  // namespace wilt
