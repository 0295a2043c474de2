#include "wilt/checking/fault.h"

#include <algorithm>
#include <sstream>
#include <vector>

#include <fnmatch.h>

#include "wilt/checking/statistics/sequential.h"

namespace wilt {
namespace {

constexpr uint64_t kLargeCapacity = 200'000, kHugeCapacity = 100'000'000;
constexpr double kVeryLowRate = 1e-5;

// Names are part of findings' ids, which users put in their CI: they must not change.
struct Wording {
  Condition condition;
  const char* name;
  const char* phrase;
  std::optional<Condition> implies;
};

using enum Condition;
constexpr Wording kWordings[] = {
    {count, "count", "asking for the count"},
    {batch, "batch", "a batch call"},
    {lookup_first, "lookup-first", "an earlier lookup"},
    {locate, "locate", "locating a key"},
    {removal, "remove", "a removal"},
    {clear, "clear", "clearing"},
    {merge, "merge", "a merge"},
    {rebuild, "rebuild", "a rebuild"},
    {save, "save", "saving or loading"},
    {damaged_bytes, "damaged-bytes", "damaged saved bytes"},
    {other_process, "other-process", "loading in another process", save},
    {other_version, "other-version", "loading in the other version", save},
    {threads, "threads", "several threads"},
    {part_full, "part-full", "a filter that is not full"},
    {repeats, "repeats", "a repeated key"},
    {overfill, "overfill", "a full filter"},
    {refusal, "refused-insert", "a refused insert", overfill},
    {unicode, "unicode", "text above U+00FF"},
    {special_key, "special-key", "a special key, such as the empty one"},
    {key_length, "key-length", "a key of a certain length"},
    {rare_key, "rare-key", "a rare key or seed"},
    {structured_keys, "structured-keys", "keys that resemble each other"},
    {your_keys, "your-keys", "your keys", structured_keys},
    {twins, "twins", "keys that collide under every seed"},
    {own_promise, "own-promise", "the filter's own promise"},
    {small_seed, "small-seed", "a search through the few seeds"},
    {saved_seed, "saved-seed", "sight of the saved bytes"},
    {small_capacity, "small-capacity", "a capacity under 50,000"},
    {tiny_capacity, "tiny-capacity", "a capacity under 20", small_capacity},
    {tight_capacity, "tight-capacity", "a capacity at which the size is not rounded up"},
    {large_capacity, "large-capacity", "a capacity over 200,000"},
    {huge_capacity, "huge-capacity", "a capacity over 100 million", large_capacity},
    {high_rate, "high-rate", "a rate above 1%"},
    {low_rate, "low-rate", "a rate below 1%"},
    {very_low_rate, "very-low-rate", "a rate of 10^-5 or less", low_rate},
    {extreme_rate, "extreme-rate", "a rate very near 0 or 1"},
};

// In the order of Symptom.
constexpr const char* kSymptomNames[] = {"lost-key",   "crash",   "memory",
                                         "hang",       "refusal", "wrong-answer",
                                         "bad-result", "rate",    "weak-secret"};

// One field of each condition's wording, but for those that another of them implies.
std::vector<const char*> words_for(const Conditions& conditions, const char* Wording::*field) {
  Conditions implied;
  if (conditions.contains(extreme_rate)) implied = {high_rate, low_rate, very_low_rate};
  for (const Wording& wording : kWordings) {
    if (wording.implies && conditions.contains(wording.condition)) implied.insert(*wording.implies);
  }
  std::vector<const char*> words;
  for (const Wording& wording : kWordings) {
    if (conditions.contains(wording.condition) && !implied.contains(wording.condition)) {
      words.push_back(wording.*field);
    }
  }
  return words;
}

}  // namespace

bool Fault::explains(Symptom seen, const Conditions& present) const {
  return are_alike(symptom, seen) && includes(present, conditions);
}

std::string Fault::id() const {
  return fmt::format("{}{}{}", kSymptomNames[static_cast<size_t>(symptom)],
                     conditions.empty() ? "" : ":",
                     fmt::join(words_for(conditions, &Wording::name), "+"));
}

bool may_name_a_fault(const std::string& glob) {
  const size_t colon = std::min(glob.find(':'), glob.size());
  const auto fits = [](const std::string& part, const char* name) {
    return fnmatch(part.c_str(), name, 0) == 0;
  };
  std::istringstream needs(glob.substr(std::min(colon + 1, glob.size())));
  for (std::string need; std::getline(needs, need, '+');) {
    const auto names_it = [&](const Wording& wording) { return fits(need, wording.name); };
    if (std::none_of(std::begin(kWordings), std::end(kWordings), names_it)) return false;
  }
  return std::any_of(std::begin(kSymptomNames), std::end(kSymptomNames),
                     [&](const char* name) { return fits(glob.substr(0, colon), name); });
}

bool are_alike(Symptom a, Symptom b) {
  const auto is_answer = [](Symptom symptom) {
    return symptom == Symptom::lost_key || symptom == Symptom::wrong_answer;
  };
  return a == b || (is_answer(a) && is_answer(b));
}

Conditions conditions_of(Setting setting, Symptom symptom) {
  Conditions conditions;
  const auto add_if = [&](bool holds, Condition condition) {
    if (holds) conditions.insert(condition);
  };
  const auto [capacity, rate] = setting;
  add_if(symptom == Symptom::rate && capacity < kConcentratedCapacity, small_capacity);
  add_if(capacity < kTinyCapacity, tiny_capacity);
  add_if(symptom != Symptom::rate ? capacity > kLargeCapacity : capacity > kHugeCapacity,
         large_capacity);
  add_if(capacity > kHugeCapacity, huge_capacity);
  add_if(rate > kUsualRate, high_rate);
  add_if(rate < kUsualRate, low_rate);
  add_if(rate <= kVeryLowRate, very_low_rate);
  add_if(rate < kLowestSaneRate || rate > kHighestSaneRate, extreme_rate);
  return conditions;
}

bool is_absurd(const Conditions& conditions) {
  return conditions.contains(huge_capacity) || conditions.contains(extreme_rate);
}

bool includes(const Conditions& all, const Conditions& some) {
  return std::includes(all.begin(), all.end(), some.begin(), some.end());
}

Conditions operator|(Conditions a, const Conditions& b) {
  a.insert(b.begin(), b.end());
  return a;
}

std::string describe(const Conditions& conditions) {
  return fmt::to_string(fmt::join(words_for(conditions, &Wording::phrase), ", and "));
}

}  // namespace wilt
