#include "wilt/properties/model/script.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "wilt/base/random.h"
#include "wilt/base/text.h"

namespace wilt {
namespace {

// Vector code tends to have one path for keys of one length, and another for mixed lengths.
size_t random_length(uint64_t choice, Random& random) {
  if (choice % 3 == 0) return 8;
  return choice % 3 == 1 ? random.between(3, 40) : 4 + choice / 3 % 70;
}

std::string describe_keys(const Step& step) {
  constexpr size_t kShown = 6;
  std::vector<std::string> parts;
  for (size_t i = 0; i < std::min(step.keys.size(), kShown); ++i) {
    parts.push_back(show_key(step.keys[i]));
  }
  if (step.keys.size() > kShown) parts.push_back(fmt::format("{} more", step.keys.size() - kShown));
  if (step.count > 0 || parts.empty()) {
    parts.push_back(fmt::format("{} {} key{}", grouped(step.count),
                                step.op == Step::remove ? "stored" : "random",
                                step.count == 1 ? "" : "s"));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string describe(const Script& script, const Step& step) {
  const std::string keys = describe_keys(step);
  const std::string times = step.times == 1 ? "" : fmt::format(", {} times", grouped(step.times));
  switch (step.op) {
    case Step::insert:
      return "insert " + keys + times;
    case Step::insert_batch:
      return "insert as a batch " + keys + times;
    case Step::ask_then_insert:
      return "look up and then insert " + keys + times;
    case Step::lookup:
      return "look up " + keys;
    case Step::locate:
      return "locate " + keys;
    case Step::remove:
      return "remove " + keys + times;
    case Step::clear:
      return "clear";
    case Step::reload:
      return "save and load";
    case Step::merge:
      break;
  }
  const Script other = other_of(script, step);
  return fmt::format("merge from a filter for {}, with {} seed, that holds {}",
                     describe(other.setting), other.seed == script.seed ? "the same" : "another",
                     keys);
}

}  // namespace

KeyList keys_of(const Step& step, size_t key_size) {
  KeyList keys;
  for (std::string key : step.keys) {
    if (key_size != 0) key.resize(key_size);
    keys.push_back(key);
  }
  Random random(step.choice);
  for (uint64_t i = 0; i < step.count; ++i) {
    keys.push_back(random.bytes(key_size != 0 ? key_size : random_length(step.choice, random)));
  }
  return keys;
}

Seed seed_of(const Script& script) { return Random(script.seed).seed(); }

Script other_of(const Script& script, const Step& merge) {
  Script other{script.setting, script.seed};
  Setting& setting = other.setting;
  switch (merge.choice % kMergeChoices) {
    case 7:
      setting.capacity *= 2;
      break;
    case 8:
      setting.capacity /= 2;
      break;
    case 9:
      setting.capacity += 1 + merge.choice / kMergeChoices % 8;
      break;
    case 10:
      setting.rate /= 10;
      break;
    case 11:  // about as many bits, and half as many probes
      setting = {2 * setting.capacity, std::sqrt(setting.rate)};
      break;
    case 12:  // about as many bits, and twice as many probes
      setting = {setting.capacity / 2, std::max(setting.rate * setting.rate, 1e-9)};
      break;
    case 13:
      ++other.seed;
      break;
    default:
      break;
  }
  return other;
}

std::string describe(const Script& script) {
  std::string text = fmt::format("create({}, {}, {})", script.setting.capacity, script.setting.rate,
                                 to_hex(bytes_of(seed_of(script))));
  for (const Step& step : script.steps) text += '\n' + describe(script, step);
  return text;
}

}  // namespace wilt
