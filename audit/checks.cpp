#include "wilt/audit/checks.h"

#include <algorithm>

#include <fnmatch.h>

#include "wilt/attacks/checks.h"
#include "wilt/properties/checks.h"

namespace wilt {

const std::vector<Check>& all_checks() {
  static const std::vector<Check> all = [] {
    std::vector<Check> list;
    for (const auto& family :
         {script_checks(), capacity_checks(), saving_checks(), extreme_checks(), thread_checks(),
          rate_checks(), history_checks(), structure_checks(), near_miss_checks(), load_checks(),
          user_checks(), attack_checks()}) {
      list.insert(list.end(), family.begin(), family.end());
    }
    // Ids that share their first word are listed together, in the order in which those words came.
    const auto group = [first = list](const Check& check) {
      const std::string word = check.id.substr(0, check.id.find('.') + 1);
      return std::find_if(first.begin(), first.end(),
                          [&](const Check& other) { return other.id.starts_with(word); }) -
             first.begin();
    };
    std::stable_sort(list.begin(), list.end(),
                     [&](const Check& a, const Check& b) { return group(a) < group(b); });
    return list;
  }();
  return all;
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
