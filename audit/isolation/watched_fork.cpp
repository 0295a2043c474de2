#include "wilt/audit/isolation/watched_fork.h"

#include <cmath>

#include "wilt/base/error.h"
#include "wilt/base/process/child.h"
#include "wilt/base/text.h"

namespace wilt {

int run_watched(const std::function<int(Watch&)>& work) {
  constexpr double kSecondsPerKey = 200e-6;  // forty times what an interpreted filter takes
  const SharedWatch shared(0);
  const Watch& watch = *shared.watch;
  const auto failure = [&](const std::string& what) {
    return Error(
        fmt::format("the target {} {}: `wilt audit` shows more", what, watch.whereabouts()));
  };
  // A pipe reports its server's hang itself.
  const auto patience = [&](const Watch::Thread& thread) {
    if (!watch.opened) return kLoadingSeconds;
    return watch.traits.remote ? HUGE_VAL : kHangSeconds + kSecondsPerKey * thread.work;
  };
  HangDetector detector;
  return run_in_fork([&] { return work(*shared.watch); },
                     [&](const Usage& usage) {
                       if (detector.sees_a_hang(watch, usage, patience))
                         throw failure("made no progress");
                     },
                     [&](Ending ending) -> int { throw failure(describe(ending)); });
}

}  // namespace wilt
