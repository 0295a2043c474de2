#include "wilt/fuzz/known_crashes.h"

#include <cstdio>
#include <cstring>

#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include "wilt/fuzz/markers.h"

namespace wilt {
namespace {

constexpr int kFrames = 20;            // of which about half are the sanitizer's
constexpr uintptr_t kPageMask = 4095;  // the part of an address that is the same in every process
constexpr int kCrashIsKnown = 77;      // a fork's exit status

std::string known_digests;
bool is_fork = false;
void* end_of_digest = nullptr;  // the frames from here on differ between a fork and its parent

// memcpy has a place to crash at for each size and alignment, and all are one fault.
bool is_in_libc(void* frame) {
  Dl_info library{};
  return dladdr(frame, &library) != 0 && std::strstr(library.dli_fname, "/libc.so") != nullptr;
}

uint64_t stack_digest() {
  void* frames[kFrames] = {};
  backtrace(frames, kFrames);
  uint64_t digest = 0;
  for (void* frame : frames) {
    if (frame == end_of_digest) break;
    if (is_in_libc(frame)) continue;
    digest = scramble(digest + (reinterpret_cast<uintptr_t>(frame) & kPageMask));
  }
  return digest;
}

// Runs inside a sanitizer's report, and so must not allocate.
void note_crash() {
  char digest[sizeof "0123456789abcdef"] = {};
  fmt::format_to(digest, "{:016x}", stack_digest());
  if (is_fork) _exit(known_digests.find(digest) == std::string::npos ? 0 : kCrashIsKnown);
  fmt::print(stderr, "{}{}\n", kStackStart, digest);
}

[[gnu::noinline]] void run_digested(const std::function<void()>& work) {
  end_of_digest = __builtin_return_address(0);
  work();
}

bool is_known_crash(const std::function<void()>& work) {
  const pid_t trial = fork();
  if (trial == 0) {
    is_fork = true;
    try {
      run_digested(work);
    } catch (...) {
      _exit(0);  // the parent will meet this too, and report it
    }
    _exit(0);
  }
  int status = 0;
  if (trial > 0) TEMP_FAILURE_RETRY(waitpid(trial, &status, 0));
  return WIFEXITED(status) && WEXITSTATUS(status) == kCrashIsKnown;
}

// A fork shares the memory between the guard pages, and changes what a read past an argument finds
// there. The second trial thus sees what this process would.
void run_unless_known(const std::function<void()>& work) {
  constexpr int kTrials = 2;
  for (int trial = 0; trial < kTrials && !known_digests.empty(); ++trial) {
    if (is_known_crash(work)) return;
  }
  run_digested(work);
}

}  // namespace

Fuzzer past_known_crashes(Fuzzer fuzzer, const std::string& digests) {
  known_digests = digests;
  stack_digest();  // the first call of backtrace allocates
  fuzzer.run = [run = fuzzer.run](std::string_view bytes) {
    run_unless_known([&] { run(bytes); });
  };
  for (std::function<void()>& preparation : fuzzer.preparations) {
    preparation = [work = preparation] { run_unless_known(work); };
  }
  return fuzzer;
}

}  // namespace wilt

// The sanitizers call these as a report starts.
extern "C" void __asan_on_error() { wilt::note_crash(); }
extern "C" void __ubsan_on_report() { wilt::note_crash(); }
