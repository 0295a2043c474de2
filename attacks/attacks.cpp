#include "wilt/attacks/attacks.h"

#include <array>

#include "wilt/base/error.h"
#include "wilt/base/text.h"

namespace wilt {

std::span<const Attack> attacks() {
  static const Attack all[] = {
      {"flood", "set every bit of one block", "fresh keys in the block", flood, Attack::inserts},
      {"pollute", "raise the rate", "fresh keys", pollute, Attack::inserts},
      {"frame", "make given keys answer yes", "the victims", frame, Attack::inserts},
      {"forge", "answer yes though never inserted", "the forged keys", forge, Attack::asks},
      {"twins", "collide in pairs under every seed", "the partners", twins, Attack::both},
  };
  return all;
}

const Attack& attack_named(const std::string& name) {
  std::string names;
  for (const Attack& attack : attacks()) {
    if (attack.name == name) return attack;
    names += (names.empty() ? "" : ", ") + attack.name;
  }
  throw Error(fmt::format("there is no attack '{}': choose one of {}", printable(name), names));
}

KeyList Attack::chosen(const Plan& plan) const {
  if (chooses != both) return chooses == inserts ? plan.inserted : plan.queries;
  KeyList pairs;
  for (size_t i = 0; i < plan.inserted.size(); ++i) {
    pairs.push_back(plan.inserted[i]);
    pairs.push_back(plan.queries[i]);
  }
  return pairs;
}

size_t Attack::count(const Plan& plan) const {
  return (chooses == asks ? 0 : plan.inserted.size()) +
         (chooses == inserts ? 0 : plan.queries.size());
}

std::string name_of(Rung rung) {
  return std::array{"inverse", "locate", "saved-bytes", "answers"}[static_cast<size_t>(rung)];
}

std::string describe(Rung rung) {
  return std::array{"inverting the hash", "searching with wilt_locate", "comparing saved bytes",
                    "answers alone"}[static_cast<size_t>(rung)];
}

}  // namespace wilt
