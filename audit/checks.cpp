#include "wilt/audit/checks.h"

#include <algorithm>

#include <fnmatch.h>

#include "wilt/attacks/attacks.h"
#include "wilt/base/error.h"
#include "wilt/properties/checks.h"

namespace wilt {

const std::vector<Check>& all_checks() {
  static const std::vector<Check> all = [] {
    std::vector<Check> list;
    for (const auto& family :
         {keys_checks(), batch_checks(), remove_checks(), clear_checks(), merge_checks(),
          rebuild_checks(), count_checks(), save_checks(), model_checks(), life_checks(),
          settings_checks(), memory_checks(), threads_checks(), rate_checks(), near_checks(),
          load_checks(), yours_checks(), attack_checks()}) {
      list.insert(list.end(), family.begin(), family.end());
    }
    return list;
  }();
  return all;
}

const Check& check_with_id(const std::string& id) {
  return *std::find_if(all_checks().begin(), all_checks().end(),
                       [&](const Check& check) { return check.id == id; });
}

double alpha_per_check() { return kFalseAlarmChance / all_checks().size(); }

bool matches_any(const std::vector<std::string>& globs, const std::string& id) {
  return std::any_of(globs.begin(), globs.end(), [&](const std::string& glob) {
    return fnmatch(glob.c_str(), id.c_str(), 0) == 0;
  });
}

std::vector<const Check*> select_checks(const Selection& selection) {
  const auto in_reach = [&](const Check& check) {
    return check.threat <= selection.threat && (selection.deep || !check.deep);
  };
  for (const std::string& glob : selection.only) {
    std::string fix = "`wilt checks` lists them";
    for (const Check& check : all_checks()) {
      if (!matches_any({glob}, check.id) || fix.empty()) continue;
      fix = in_reach(check) ? ""
            : check.deep    ? "add --deep"
                            : fmt::format("use --threat {}", name_of(check.threat));
    }
    if (!fix.empty()) throw Error(fmt::format("--only '{}' selects no check: {}", glob, fix));
  }
  std::vector<const Check*> selected;
  uint64_t number = 0;
  for (const Check& check : all_checks()) {
    if (!in_reach(check) || !(selection.only.empty() || matches_any(selection.only, check.id)))
      continue;
    if (number++ % selection.shards + 1 == selection.shard) selected.push_back(&check);
  }
  return selected;
}

const char* name_of(Threat threat) {
  constexpr const char* kNames[] = {"none", "chosen-keys", "observer"};
  return kNames[static_cast<int>(threat)];
}

const char* name_of(Status status) {
  constexpr const char* kNames[] = {"pass", "fail", "exposed", "skipped"};
  return kNames[static_cast<int>(status)];
}

}  // namespace wilt
