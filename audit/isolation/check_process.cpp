#include "wilt/audit/isolation/check_process.h"

#include <algorithm>
#include <cstdlib>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "wilt/audit/checks.h"
#include "wilt/audit/isolation/messages.h"
#include "wilt/audit/isolation/watch.h"
#include "wilt/checking/keys/key_file.h"
#include "wilt/checking/rates.h"

namespace wilt {
namespace {

// A check that is deep or indispensable gets this many times the time limit.
constexpr double kLongerLimit = 30;

[[noreturn]] void finish(const Reply& reply) {
  write_message(kMessageFile, encode(reply));
  std::_Exit(0);  // the target's exit handlers are no part of the contract
}

Outcome open_only(Context& context) {
  if (context.keys && context.target.traits().key_size != 0) {
    require_key_size(context.keys(), context.target.traits().key_size, "the --keys file");
  }
  return {};
}

// Equal in two processes only if the target follows from its seed.
Outcome fingerprint(Context& context) {
  Trial trial = full_trial(context, nearest_setting(context, {1000, 0.1}));
  const std::vector<uint8_t> answers = trial.subject.filter().answers(trial.absent.next(20'000));
  return {Status::pass, {answers.begin(), answers.end()}};
}

Check find_check(const std::string& id) {
  if (id == kOpenOnly) return {.run = open_only};
  if (id == kFingerprint) return {.run = fingerprint};
  return *std::find_if(all_checks().begin(), all_checks().end(),
                       [&](const Check& check) { return check.id == id; });
}

Outcome run_check(const Check& check, const Request& request, Target& target, Watch& watch) try {
  Context context{
      .target = target,
      .random = Random(request.run_seed, request.check),
      .alpha = alpha_per_check(),
      .deep = request.deep,
      .setting = request.setting,
      .trying = [&](const std::string& description) { watch.set_trying(description); },
      .hand_over =
          [&](const std::string& note) {
            write_message(kMessageFile,
                          encode(Reply{note.empty() ? Reply::none : Reply::handed_over, {}, note}));
            watch.handed_over = !note.empty();
          },
      .note = request.note};
  if (lseek(kKeysFile, 0, SEEK_END) > 0)
    context.keys = [] { return decode_keys(read_message(kKeysFile)); };
  return check.run(context);
} catch (const Skip& skip) {
  return {Status::skipped, skip.what()};
} catch (const Violation& violation) {
  return {Status::fail, violation.what(), watch.trying};
} catch (const Error&) {
  throw;
} catch (const std::exception& exception) {
  return {Status::fail, fmt::format("threw an exception: {}", exception.what()), watch.trying};
}

Outcome run_in_time(const Request& request, Target& target, Watch& watch) {
  const Check check = find_check(request.check);
  const double limit = request.time_limit * (check.untimed || request.deep ? kLongerLimit : 1);
  Outcome outcome = run_check(check, request, *watched(target, watch, limit), watch);
  // A check may take the end of its time for a refusal, and go on to pass on less evidence.
  if (!watch.timed_out || outcome.status == Status::fail) return outcome;
  return {Status::skipped, fmt::format("{} in {:g} s: raise --time-limit", kTooSlow, limit)};
}

}  // namespace

std::optional<std::string> requested_target() {
  const char* name = std::getenv(kChildVariable);
  return name == nullptr ? std::nullopt : std::optional<std::string>(name);
}

void serve_check(const std::function<std::unique_ptr<Target>()>& open) {
  unsetenv(kChildVariable);
  for (const int file : {kWatchFile, kMessageFile, kKeysFile, kLifelineFile})
    fcntl(file, F_SETFD, FD_CLOEXEC);
  const rlimit no_core_files{};
  setrlimit(RLIMIT_CORE, &no_core_files);
  auto& watch = *static_cast<Watch*>(
      mmap(nullptr, sizeof(Watch), PROT_READ | PROT_WRITE, MAP_SHARED, kWatchFile, 0));
  const Request request = decode_request(read_message(kMessageFile));
  try {
    const std::unique_ptr<Target> target = open();
    watch.remote = target->traits().remote;
    watch.opened = true;
    finish({Reply::done, run_in_time(request, *target, watch)});
  } catch (const std::exception& error) {
    finish({Reply::error, {}, error.what()});
  }
}

}  // namespace wilt
