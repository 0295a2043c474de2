// Finding the keys that make a victim answer yes, from answers alone.
//
// Among enough random keys, some set each of the victim's bits. The one at which the answer turns
// sets a bit that none before it did. Keep it, and ask again: each round settles one bit or more,
// so there are no more rounds than the filter has probes.
#pragma once

#include <optional>

#include "wilt/attacks/search/attacker.h"
#include "wilt/checking/keys/key_set.h"

namespace wilt {

// The keys that are not in the set.
KeyList without(const KeySet& set, Keys keys);

class GroupTester {
 public:
  // Gives up once it has inserted about `work` keys into copies. It never returns a victim.
  GroupTester(Attacker& attacker, const KeySet& victims, uint64_t work);

  // Draws a group of keys that makes some of the victims answer yes, and returns those. Returns
  // none once the work is spent.
  KeyList draw_group(Keys victims);

  // Keys of that group that make the victim answer yes whatever else is stored.
  std::optional<KeyList> keys_that_frame(Key victim);

 private:
  KeyList draw(uint64_t count);
  SampleFilter copy_with(std::initializer_list<Keys> parts);
  bool has_few_causes(Key victim);
  std::optional<KeyList> filler_that_denies(Keys kept, Key victim);
  // Where in the group the answer turns to yes: in a copy that grows, and in one that is built
  // once.
  std::optional<size_t> turning_key(Keys kept, Keys group, Key victim);
  std::optional<size_t> turning_key(Keys kept, Keys group, Keys filler, Key victim);

  Attacker& attacker_;
  const KeySet& victims_;
  uint64_t work_, spent_ = 0;
  bool built_once_, overfills_;
  uint64_t group_size_;
  double probes_;
  KeyList group_;
};

}  // namespace wilt
