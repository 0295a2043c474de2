// A check, and what it is given.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "wilt/checking/detail/threat.h"
#include "wilt/checking/outcome.h"
#include "wilt/targets/target.h"

namespace wilt {

// Tighter limits than the audit's own, for one attempt.
struct AttemptLimits {
  uint64_t more_memory = 0;  // an allocation beyond this fails at once; 0: no limit
  bool impatient = false;    // a fraction of the usual time or memory counts as too much
};

// What the audit does for a check from outside the check's process. This base serves where there
// is no audit, and all happens in one process.
//
// When that process ends early, the check starts again in a fresh one. It draws the same random
// numbers, and so comes to the same calls of `attempt` and `in_earlier_process`; those that were
// made before then return their recorded results at once.
class Supervisor {
 public:
  virtual ~Supervisor() = default;

  // Names the case in hand, for the report if the target fails on it.
  virtual void note_case(const std::string& description) { case_ = description; }
  const std::string& noted_case() const { return case_; }

  // Turns a Violation, a Skip, a crash or a hang during `work` into an outcome.
  virtual Outcome attempt(const std::function<Outcome()>& work, AttemptLimits limits);

  // Returns what `work` returned in another process than the one in which the check goes on.
  // This cannot be part of an attempt.
  virtual std::string in_earlier_process(const std::function<std::string()>& work) {
    return work();
  }

  // A failure that stands even if the check never returns, as when its time runs out.
  virtual void keep_if_cut_short(const Outcome&) {}

 private:
  std::string case_;
};

// --deep makes this many times as many cases and queries.
inline constexpr int kDeepFactor = 10;

struct Context {
  Target& target;
  Random random;  // follows from the run seed and the check's id alone
  Supervisor& supervisor;
  double alpha = 1e-8;  // the most that this check may fail a sound filter, over all its tests
  bool deep = false;
  std::optional<Setting> setting;  // the user's own
  std::function<KeyList()> keys;   // the user's own; null if there are none
  std::function<std::unique_ptr<Target>()> open_other_version;  // null without --against
  uint64_t attempts = 0;                                        // made so far
  std::vector<Conditions> fatal_settings;  // kinds of setting at which create was seen to fail

  const Traits& traits() const { return target.traits(); }
  void note_case(const std::string& description) { supervisor.note_case(description); }

  // See Supervisor. Since `work` may be passed over, it draws from a stream of its own, and what
  // else it changes must not decide which attempts follow.
  Outcome attempt(const std::function<Outcome()>& work, AttemptLimits limits = {});
  std::string in_earlier_process(const std::function<std::string()>& work);
};

// Throwing Violation fails the check, and throwing Skip skips it.
struct Check {
  std::string id;     // stable, such as "rate.sweep"
  std::string claim;  // what a pass means
  std::string cause;  // what a failure usually means, and the remedy
  Fault finds;        // the fault that the cause speaks of
  std::function<Outcome(Context&)> run;
  double work =
      0.4;  // roughly, in millions of keys inserted or asked; orders the checks, and times them
  Threat threat = Threat::none;  // the weakest under which it runs
  bool deep = false;             // runs only under --deep
  bool essential = false;  // the audit is incomplete if the target refuses its setting or keys
};

// Skips the check unless the target has the operation.
void skip_without(const Context& context, Operation operation);

}  // namespace wilt
