#include "wilt/audit/isolation/runner.h"

#include <algorithm>
#include <cstring>

#include <sys/mman.h>
#include <unistd.h>

#include "wilt/audit/isolation/watch.h"
#include "wilt/base/clock.h"
#include "wilt/base/text.h"

namespace wilt {
namespace {

constexpr double kTick = 0.02;  // seconds between looks at the process
constexpr uint64_t kGibibyte = uint64_t{1} << 30;

// How long one call may take. After one hang the audit has failed, so others get less.
constexpr double kPatience = 10, kPatienceAfterHang = 2;
constexpr uint64_t kMostOutput = uint64_t{16} << 20;
// What a request can need: a gibibyte for wilt and a language runtime, and for each key enough to
// store it whole.
constexpr uint64_t kBytesPerKey = 256;
// Two deep checks at once stay near 4 GiB.
constexpr uint64_t kDeepMemory = 3 * kGibibyte;
// A target that dies at every huge request has shown all that it will.
constexpr int kMostProcesses = 16;

class SharedWatch {
 public:
  SharedWatch() {
    if (ftruncate(file, sizeof(Watch)) == 0)
      memory_ = mmap(nullptr, sizeof(Watch), PROT_READ, MAP_SHARED, file, 0);
    if (memory_ == MAP_FAILED)
      throw Error(fmt::format("cannot map memory ({})", std::strerror(errno)));
  }
  ~SharedWatch() { munmap(memory_, sizeof(Watch)); }

  const Watch& operator*() const { return *static_cast<const Watch*>(memory_); }

  File file = File::in_memory();

 private:
  void* memory_ = MAP_FAILED;
};

// Counts how long each thread has been in one call. Time that a busy machine took from the check is
// not counted, nor time in which the runner itself did not run, as after Ctrl-Z.
class StallTimer {
 public:
  // The longest stall, less what the size of its request excuses.
  double look(const Watch& watch, const Process& process, double leniency) {
    const double now = seconds_now() - process.seconds_kept_waiting();
    const double passed = std::clamp(now - last_look_, -5 * kTick, 5 * kTick);
    last_look_ = now;
    double longest = 0;
    for (size_t i = 0; i < kSlots; ++i) {
      const Watch::Call& call = watch.calls[i];
      const bool in_call = call.function != 0 || !watch.opened;
      stalled_[i] = in_call && call.count == counts_[i] ? stalled_[i] + passed : 0;
      counts_[i] = call.count;
      longest = std::max(longest, stalled_[i] - leniency * call.extra_seconds);
    }
    return longest;
  }

 private:
  static constexpr size_t kSlots = std::extent_v<decltype(Watch::calls)>;
  double last_look_ = seconds_now();
  uint64_t counts_[kSlots] = {};
  double stalled_[kSlots] = {};
};

double patience(const Request& request, const Watch& watch, bool has_hung) {
  const double usual = std::max(kPatience, request.time_limit / 2);
  // A pipe reports its server's stall itself, with the server's last words.
  if (watch.remote || !watch.opened) return 3 * usual;
  return has_hung ? kPatienceAfterHang : usual;
}

Reply finding(const std::string& what, const Watch& watch, const Process& process) {
  std::string output = process.last_output();
  output.erase(output.find_last_not_of(" \n") + 1);
  if (!watch.opened) {
    return {Reply::error,
            {},
            fmt::format("the target {} while it was being loaded{}{}", what,
                        output.empty() ? "" : ": ", output)};
  }
  const auto* call = std::find_if(watch.calls, std::end(watch.calls),
                                  [](const Watch::Call& c) { return c.function != 0; });
  const std::string where =
      call == std::end(watch.calls) ? "between calls" : "in " + call->describe();
  std::string example(watch.trying, strnlen(watch.trying, sizeof watch.trying));
  if (!output.empty()) example += (example.empty() ? "" : "\n") + ("its last output:\n" + output);
  return {Reply::done,
          {.status = Status::fail,
           .summary = what + ' ' + where,
           .example = example,
           .cause = "The call itself goes wrong on this case: replay it with a debug build, or run "
                    "`wilt fuzz` on one with sanitizers"}};
}

}  // namespace

Isolation::Isolation(std::string target, const KeyList& user_keys)
    : target_(std::move(target)), keys_(File::in_memory()) {
  if (user_keys.empty()) return;
  const std::string bytes = encode(user_keys);
  write_message(keys_, bytes);
  keys_size_ = bytes.size();
}

Outcome Isolation::run(Request request) {
  for (int i = 0; i < kMostProcesses; ++i) {
    const Reply reply = run_once(request);
    if (reply.kind == Reply::error) throw Error(reply.text);
    if (reply.kind == Reply::done) return reply.outcome;
    request.note = reply.text;
  }
  return {Status::skipped, "the target ran out of memory too often"};
}

Reply Isolation::run_once(const Request& request) {
  const SharedWatch shared;
  const Watch& watch = *shared;
  const File message = File::in_memory();
  write_message(message, encode(request));
  Process process(fmt::format("{}={}", kChildVariable, target_), {shared.file, message, keys_});

  const uint64_t machine = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * getpagesize();
  const bool users_size = request.setting || keys_size_ > 0;
  const uint64_t room =
      request.deep && !users_size ? std::min(kDeepMemory, machine / 2) : machine / 2;
  StallTimer stalls;
  uint64_t others = 0;
  for (double next_count = seconds_now() + 5 * kTick;;) {
    if (const std::optional<siginfo_t> ending = process.wait(kTick)) {
      const Reply reply = decode_reply(read_message(message));
      return reply.kind != Reply::none ? reply : finding(describe(*ending), watch, process);
    }
    if (seconds_now() > next_count) {
      others = process.memory_of_others();
      next_count = seconds_now() + 5 * kTick;
    }
    const uint64_t own = process.memory();
    const uint64_t need = kGibibyte + 4 * keys_size_ +
                          kBytesPerKey * std::min(watch.largest_capacity.load(), machine);
    if (watch.handed_over && own + others > kGibibyte) return decode_reply(read_message(message));
    // A server with a garbage collector may take a share of the machine before it collects.
    if (own > need || others > need + machine / 4) {
      return finding(fmt::format("took over {} MiB of memory", grouped((own + others) >> 20)),
                     watch, process);
    }
    if (own > room || others > machine / 2) {
      return {
          Reply::done,
          {Status::skipped, fmt::format("needs more than {} MiB of memory", grouped(room >> 20))}};
    }
    if (process.output_size() > kMostOutput)
      return finding("wrote over 16 MiB of output", watch, process);

    const double waited = stalls.look(watch, process, has_hung_ ? 0.1 : 1);
    if (waited > patience(request, watch, has_hung_)) {
      has_hung_ = true;
      return finding(fmt::format("made no progress for {:.0f} s", waited), watch, process);
    }
  }
}

}  // namespace wilt
