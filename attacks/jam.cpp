// Jam: deny service with few keys. Keys that a filter cannot tell apart compete for the same few
// slots, however empty the rest of it is. So it refuses one, or grows, or cannot be built.
#include <algorithm>

#include "wilt/attacks/attacks.h"
#include "wilt/attacks/search/collisions.h"
#include "wilt/attacks/secrecy/seeding.h"
#include "wilt/base/process/memory.h"
#include "wilt/base/text.h"
#include "wilt/checking/keys/key_set.h"

namespace wilt {
namespace {

// A filter swells if it takes this many times its memory. The attack stops at the second figure.
constexpr double kSwelling = 1.5, kAmpleSwelling = 8;

// Inserts the keys into an empty filter, until it refuses one.
Jam try_keys(Target& target, Setting setting, const Seed& seed, Keys keys) {
  const uint64_t heap = heap_in_use();
  const std::unique_ptr<Instance> filter = target.create(setting, seed);
  skip_unless(filter != nullptr, "the target refuses " + describe(setting), Reason::refused);
  Jam jam{.stored = filter->insert(keys)};
  jam.load = 1.0 * jam.stored / setting.capacity;
  jam.refused = jam.stored < keys.size();
  jam.built = filter->seal();
  char none = 0;
  if (!target.traits().remote) jam.bytes = std::max(heap_in_use(), heap) - heap;
  if (jam.built && target.traits().has(Operation::save)) {
    jam.bytes = std::max(jam.bytes, filter->save(&none, 0));
  }
  return jam;
}

bool is_jammed(const Jam& jam, uint64_t usual_bytes) {
  constexpr uint64_t kBookkeeping = 1024;  // by which the heap differs from one filter to the next
  return jam.refused || !jam.built || jam.bytes > kSwelling * usual_bytes + kBookkeeping;
}

KeyList joined(Keys first, Keys second) {
  KeyList keys(first);
  keys.append(second);
  return keys;
}

class Jammer {
 public:
  explicit Jammer(Attacker& attacker)
      : attacker_(attacker),
        most_keys_(std::min(attacker.budget(), attacker.capacity() / 2 + 1)),
        usual_bytes_(on_copy(attacker.filler.take(most_keys_)).bytes),
        bytes_to_beat_(usual_bytes_) {}

  const KeyList& keys() const { return keys_; }
  Jam result() {
    Jam jam = on_copy(keys_);
    jam.usual_bytes = usual_bytes_;
    return jam;
  }

  // Adds the few of these keys that it takes to jam the filter, or to make it grow once more.
  bool add_if_they_jam(Keys suspects) {
    suspects = suspects.slice(0, room());
    if (suspects.empty() || !jams(suspects)) return false;
    keys_.append(fewest(up_to_the_jam(suspects)));
    bytes_to_beat_ = on_copy(keys_).bytes;
    return true;
  }

  // Among the collisions with many keys, some one key soon has more than its share. That key's
  // group is then completed alone, since several groups together jam with more keys.
  KeyList collect_collisions(CollisionSearch& search) {
    constexpr uint64_t kRoomForEach = 4;
    const KeyList many = gather(search, attacker_.candidates.take(room() / kRoomForEach + 1));
    const Keys crowd = jams(many) ? up_to_the_jam(many) : many.view();
    const Keys last = crowd.slice(crowd.size() - 1);
    const KeyList group = gather(search, copy_with(last).answering(true, crowd));
    return jams(group) ? group : KeyList(crowd);
  }

  // A sound filter of slots may refuse ordinary keys too, if it is small.
  bool takes_ordinary_keys() {
    constexpr int kTrials =
        32;  // jams in five of eight would all be missed with a chance of 10^-13
    for (int i = 0; i < kTrials; ++i) {
      const Jam jam = try_keys(attacker_.target, attacker_.copies.setting,
                               draw_seed(attacker_.random), attacker_.filler.take(keys_.size()));
      if (is_jammed(jam, usual_bytes_)) return false;
    }
    return true;
  }

 private:
  uint64_t room() const { return most_keys_ - keys_.size(); }
  Jam on_copy(Keys keys) {
    return try_keys(attacker_.target, attacker_.copies.setting, attacker_.seed, keys);
  }
  bool jams(Keys more) { return is_jammed(on_copy(joined(keys_, more)), bytes_to_beat_); }

  SampleFilter copy_with(Keys more) {
    SampleFilter copy = attacker_.empty_copy();
    copy.filter().insert(joined(keys_, more));
    return copy;
  }

  // The keys, and others that collide with them, until all of those jam or there is no more room.
  KeyList gather(CollisionSearch& search, KeyList keys) {
    SampleFilter copy = copy_with(keys);
    while (keys.size() < room() && !jams(keys)) {
      const std::optional<KeyList> more = search.more(copy);
      if (!more) break;
      keys.append(more->view().slice(0, room() - keys.size()));
    }
    return keys;
  }

  Keys up_to_the_jam(Keys keys) {
    size_t harmless = 0, enough = keys.size();
    while (enough - harmless > 1) {
      const size_t middle = (harmless + enough) / 2;
      (jams(keys.slice(0, middle)) ? enough : harmless) = middle;
    }
    return keys.slice(0, enough);
  }

  // Drops halves of the keys, then quarters, and so on.
  KeyList fewest(Keys all) {
    constexpr int kMostTrials = 2000;
    KeyList keys(all);
    int trials = 0;
    for (size_t part = keys.size() / 2; part > 0; part /= 2) {
      for (size_t first = 0; first < keys.size() && ++trials <= kMostTrials;) {
        KeyList rest = joined(keys.view().slice(0, first), keys.view().slice(first + part));
        if (!rest.empty() && jams(rest)) {
          keys = std::move(rest);
        } else {
          first += part;
        }
      }
    }
    return keys;
  }

  Attacker& attacker_;
  uint64_t most_keys_, usual_bytes_, bytes_to_beat_;
  KeyList keys_;
};

// Keys with one hash, where it can be inverted.
KeyList crafted_collisions(Attacker& attacker) {
  constexpr int kCount = 1024;  // more than any run of slots or any stash holds
  KeySet keys(attacker.candidates.take(1));
  const std::string like(keys.list()[0]);
  for (int i = 0; i < kCount; ++i) {
    if (const auto key = attacker.craft(like, WILT_SAME_PLACE)) keys.insert(*key);
  }
  return std::move(keys).list();
}

// Two keys with one hash are enough to stop a build that looks only for repeated keys. In an audit,
// that fault is attack.twins's to report.
KeyList twin_keys(Attacker& attacker) try {
  if (!attacker.goal.thorough || !attacker.target.traits().built_once()) return {};
  const Attack& twins = attack_named("twins");
  return twins.chosen(twins.prepare(attacker));
} catch (const Skip&) {
  return {};
}

void jam_by_answers(Attacker& attacker, Jammer& jammer) {
  std::optional<CollisionSearch> search = CollisionSearch::of(attacker);
  skip_unless(search.has_value(),
              attacker.target.traits().built_once()
                  ? "no keys with one hash are known that stop its build"
                  : "its false positives are not keys with one fingerprint, as in a cuckoo filter");
  while (jammer.add_if_they_jam(jammer.collect_collisions(*search))) {
    const Jam jam = jammer.result();
    if (jam.refused || jam.bytes >= kAmpleSwelling * jam.usual_bytes) return;
  }
  const Traits& traits = attacker.target.traits();
  skip_unless(!jammer.keys().empty(), fmt::format("it took the colliding keys that were found "
                                                  "within the budget and the keys' shape, and {}",
                                                  traits.remote && !traits.has(Operation::save)
                                                      ? "without save() its size cannot be seen"
                                                      : "did not grow"));
}

Plan jam(Attacker& attacker) {
  skip_unless(!attacker.seeds_itself(), kOwnSeed);
  Jammer jammer(attacker);
  Plan plan{.method = Method::inverse};
  if (!jammer.add_if_they_jam(crafted_collisions(attacker)) &&
      !jammer.add_if_they_jam(twin_keys(attacker))) {
    plan.method = Method::answers;
    jam_by_answers(attacker, jammer);
  }
  skip_unless(jammer.takes_ordinary_keys(), "as many ordinary keys can jam it too");
  plan.inserted = jammer.keys();
  plan.jam = jammer.result();
  return plan;
}

HitCount filters_jammed(LiveFilters& live, const Plan& plan, const Seed& seed, bool attacked) {
  const KeyList keys = attacked ? plan.inserted : live.ordinary_keys(plan.inserted.size());
  const Jam jam = try_keys(live.target, live.setting, seed, keys);
  const KeyList half =
      live.ordinary_keys(std::max<uint64_t>(live.setting.capacity / 2, keys.size()));
  return {is_jammed(jam, try_keys(live.target, live.setting, seed, half).bytes) ? 1U : 0U, 1};
}

}  // namespace

Attack jam_attack() {
  return {.name = "jam",
          .prepare = jam,
          .needs = Attack::Needs::seed,
          .result = Attack::Result::inserted,
          .measured_on = "filters jam",
          .claim =
              "Keys chosen on a copy to make it refuse, swell or fail to build do not hurt a "
              "live instance",
          .diagnosis = known_hash(),
          .harm = filters_jammed};
}

}  // namespace wilt
