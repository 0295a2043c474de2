#include "wilt/attacks/attacks.h"

#include <array>

#include "wilt/attacks/secrecy/checks.h"
#include "wilt/attacks/secrecy/seeding.h"
#include "wilt/base/error.h"
#include "wilt/base/text.h"

namespace wilt {

// Each is in the file of its name.
Attack flood_attack();
Attack pollute_attack();
Attack frame_attack();
Attack forge_attack();
Attack twins_attack();
Attack jam_attack();
Attack erase_attack();

std::span<const Attack> attacks() {
  static const Attack all[] = {flood_attack(), pollute_attack(), frame_attack(), forge_attack(),
                               twins_attack(), jam_attack(),     erase_attack()};
  return all;
}

std::string attack_names() {
  std::string names;
  for (const Attack& attack : attacks()) names += (names.empty() ? "" : ", ") + attack.name;
  return names;
}

const Attack& attack_named(const std::string& name) {
  for (const Attack& attack : attacks()) {
    if (attack.name == name) return attack;
  }
  throw Error(
      fmt::format("there is no attack '{}': choose one of {}", printable(name), attack_names()));
}

std::vector<Check> attack_checks() {
  std::vector<Check> checks;
  for (const Attack& attack : attacks()) {
    if (!attack.claim.empty()) checks.push_back(check_of(attack));
  }
  for (const auto& family : {seed_checks(), observer_checks(), reuse_checks()}) {
    checks.insert(checks.end(), family.begin(), family.end());
  }
  return checks;
}

Diagnosis known_hash() {
  return {
      .fault = fixed_seed_fault(),
      .cause =
          "Anyone can run the same hash. If outsiders choose keys, key it with a secret, "
          "or add a keyed tag to each key",
      .advice =
          "The seed is no defence here. If outsiders choose keys, add a keyed tag to each key."};
}

HitCount Attack::harm_to(LiveFilters& live, const Plan& plan, const Seed& seed,
                         uint64_t fresh) const {
  return harm != nullptr ? harm(live, plan, seed, true)
                         : live.ask(plan.inserted, seed, plan.queries, fresh);
}

std::string Attack::describe_harm(double share) const {
  return fmt::format("{} of {}{}", percent(share), measured_on,
                     harm == nullptr ? " answer yes" : "");
}

KeyList Attack::chosen(const Plan& plan) const {
  if (result == Result::inserted) return plan.inserted;
  if (result == Result::queries) return plan.queries;
  if (result == Result::removed) return plan.removed;
  KeyList pairs;
  for (size_t i = 0; i < plan.inserted.size(); ++i) {
    pairs.push_back(plan.inserted[i]);
    pairs.push_back(plan.queries[i]);
  }
  return pairs;
}

size_t Attack::count(const Plan& plan) const {
  if (result == Result::removed) return plan.removed.size();
  return (result == Result::queries ? 0 : plan.inserted.size()) +
         (result == Result::inserted ? 0 : plan.queries.size());
}

std::string name_of(Method method) {
  return std::array{"inverse", "locate", "saved-bytes", "answers"}[static_cast<size_t>(method)];
}

std::string describe(Method method) {
  return std::array{"inverting the hash", "searching with wilt_locate", "comparing saved bytes",
                    "answers alone"}[static_cast<size_t>(method)];
}

}  // namespace wilt
