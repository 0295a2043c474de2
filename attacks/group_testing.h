// Finding the keys that make a victim answer yes, from answers alone.
//
// Among enough random keys, some set each of the victim's bits. The one at which the answer turns
// sets a bit that none before it did. Keep it, and ask again: each round settles one bit or more,
// so there are no more rounds than the filter has probes.
#pragma once

#include <optional>

#include "wilt/attacks/attacker.h"
#include "wilt/targets/support/key_set.h"

namespace wilt {

class GroupTester {
 public:
  // Gives up once it has inserted about `work` keys into copies. It never returns a victim.
  GroupTester(Attacker& attacker, const KeySet& victims, uint64_t work);

  // Keys that make the victim answer yes whatever else is stored.
  std::optional<KeyList> accomplices(Key victim);

  bool exhausted() const { return spent_ >= work_; }

 private:
  KeyList draw(uint64_t count);
  Subject copy_with(std::initializer_list<Keys> parts);
  bool find_crowd(Key victim);
  std::optional<KeyList> innocent_filling(Keys kept, Key victim);
  std::optional<size_t> turning_point(Keys kept, Keys crowd, Key victim);
  std::optional<size_t> turning_point(Keys kept, Keys crowd, Keys innocent, Key victim);

  Attacker& attacker_;
  const KeySet& victims_;
  uint64_t work_, spent_ = 0;
  bool seals_;
  uint64_t crowd_size_;
  KeyList crowd_;
  std::optional<Subject> crowded_;  // holds the crowd
};

}  // namespace wilt
