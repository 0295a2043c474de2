#include "wilt/properties/model/script.h"

#include <algorithm>
#include <cmath>

#include "wilt/base/random.h"
#include "wilt/checking/keys/key_set.h"
#include "wilt/checking/keys/unicode.h"
#include "wilt/checking/sample_filter.h"

namespace wilt {
namespace {

// Vector code tends to have one path for keys of one length, and another for mixed lengths.
size_t random_length(uint64_t choice, Random& random) {
  if (choice % 3 == 0) return kUsualKeySize;
  const bool mixed = choice % 3 == 1;
  return mixed ? random.between(3, 40) : 4 + choice / 3 % 70;
}

std::vector<std::string> make_edge_keys() {
  std::vector<std::string> keys = {"", " ", "\n", "0", "\xc3\x28", "\xef\xbb\xbf", "%s%n", "null"};
  for (const size_t size : {1, 2, 4, 8, 16, 32}) {
    for (const char fill : {'\x00', '\xff', '\x80'}) keys.emplace_back(size, fill);
    // The least and greatest signed integers, and 1, in both byte orders.
    for (const auto& [end, fill] :
         {std::pair{'\x80', '\x00'}, {'\x7f', '\xff'}, {'\x01', '\x00'}}) {
      keys.push_back(end + std::string(size - 1, fill));
      keys.push_back(std::string(size - 1, fill) + end);
    }
  }
  return keys;
}

}  // namespace

// The contract does not say what may be asked of a build-once filter that was cleared.
bool applies(Step::Op op, const Traits& traits) {
  return traits.has(kStepKinds[op].needs) && !(op == Step::clear && traits.built_once());
}

KeyList keys_of(const Step& step, const Traits& traits) {
  const size_t key_size = traits.key_size;
  KeyList keys;
  const auto add = [&](std::string key) {
    if (key_size != 0) key.resize(key_size);
    keys.push_back(traits.takes_text() && !is_utf8(key) ? from_latin1(key) : key);
  };
  for (const std::string& key : step.keys) add(key);
  Random random(step.choice);
  for (uint64_t i = 0; i < step.count; ++i) {
    add(random.bytes(key_size != 0 ? key_size : random_length(step.choice, random)));
  }
  return keys;
}

Seed seed_of(const Script& script) { return draw_seed(Random(script.seed)); }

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

const std::vector<std::string>& edge_keys() {
  static const std::vector<std::string> keys = make_edge_keys();
  return keys;
}

bool is_edge_key(Key key) {
  static const std::set<Key> edges(edge_keys().begin(), edge_keys().end());
  return edges.contains(key);
}

Conditions conditions_of(const Script& script, const Traits& traits) {
  Conditions conditions = conditions_of(script.setting, Symptom::lost_key);
  if (script.has_series) conditions.insert(Condition::structured_keys);
  const bool slots = traits.promised(WILT_SLOTS);
  const double room = script.setting.capacity * (slots ? kLeastLoad : 1);
  KeySet distinct;
  uint64_t copies = 0;
  for (const Step& step : script.steps) {
    if (!applies(step.op, traits)) continue;
    const std::optional<Condition> condition = kStepKinds[step.op].condition;
    const bool is_mere_loop = step.op == Step::insert_batch && !traits.has(Operation::insert_batch);
    if (condition && !is_mere_loop) conditions.insert(*condition);
    if (step.op == Step::clear) {
      distinct = {};
      copies = 0;
    }
    if (!step.has_keys() || step.op == Step::remove) continue;

    const KeyList keys = keys_of(step, traits);
    const bool stores = step.inserts() || step.op == Step::merge;
    for (size_t i = 0; i < keys.size(); ++i) {
      if (is_edge_key(keys[i])) conditions.insert(Condition::special_key);
      if (traits.takes_text() && is_wide(keys[i])) conditions.insert(Condition::unicode);
      if (traits.key_size == 0 && keys[i].size() != kUsualKeySize) {
        conditions.insert(Condition::key_length);
      }
      if (stores) distinct.insert(keys[i]);
    }
    if (stores) copies += keys.size() * (step.inserts() ? step.times : 1);
    if (copies > distinct.size()) conditions.insert(Condition::repeats);
    if ((slots ? copies : distinct.size()) > room) conditions.insert(Condition::overfill);
  }
  return conditions;
}

}  // namespace wilt
