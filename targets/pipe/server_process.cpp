#include "wilt/targets/pipe/server_process.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include <fcntl.h>
#include <unistd.h>

#include "wilt/base/error.h"
#include "wilt/base/process/child.h"
#include "wilt/base/process/machine.h"
#include "wilt/base/process/own_time.h"
#include "wilt/base/text.h"
#include "wilt/targets/violation.h"

namespace wilt {
namespace {

constexpr int kRequestPipeBytes = 1 << 18;  // holds a whole batch of 8-byte keys
constexpr size_t kKeptErrorBytes = 300;     // at each end: Java names the cause first, Python last
constexpr double kSecondsToExit = 0.5;
constexpr int kShellSignalBase = 128;  // a shell exits with this plus its command's signal

double seconds_from(const char* variable, double otherwise) {
  const char* text = std::getenv(variable);
  if (text == nullptr) return otherwise;
  char* end = nullptr;
  const double seconds = std::strtod(text, &end);
  if (seconds > 0 && *end == '\0') return seconds;
  throw Error(
      fmt::format("{} is not a positive number: give it in seconds, or unset it", variable));
}

Violation death(Ending ending) {
  if (ending.status > kShellSignalBase) ending = {.signal = ending.status - kShellSignalBase};
  return {ending == kOutOfMemory ? Symptom::memory : Symptom::crash, describe(ending), ending};
}

class ServerProcess final : public Channel {
 public:
  explicit ServerProcess(const std::string& command)
      : child_({.words = {"/bin/sh", "-c", command},
                .input = requests_.reader,
                .output = replies_.writer,
                .log_bytes = kKeptErrorBytes}) {
    // The reading end of the requests stays open here too, so that no write raises SIGPIPE.
    replies_.writer = {};
    fcntl(requests_.writer, F_SETFL, O_NONBLOCK);
    fcntl(requests_.writer, F_SETPIPE_SZ, kRequestPipeBytes);
  }
  ~ServerProcess() override { end(); }

  void exchange(std::string& output, std::string& input, uint64_t keys) override {
    const double patience = patience_.seconds + patience_.per_key * keys;
    OwnTime own_time;
    double spent = 0, next_look = seconds_now() + OwnTime::kTick;
    while (!transfer(output, input)) {
      if (seconds_now() < next_look) continue;
      next_look = seconds_now() + OwnTime::kTick;
      const Usage usage = child_.usage();
      spent += own_time.tick(usage);
      if (usage.resident_bytes > most_memory_) throw death(kOutOfMemory);
      require(spent <= patience, Symptom::hang, "{} for {:.3g} s ({}{} allows more)",
              usage.asleep ? "stalled" : "ran without replying", patience,
              usage.asleep ? "it must flush each reply; " : "", kPipeSecondsVariable);
    }
  }

  std::string stop() override {
    end();
    return child_.log().substr(0, child_.log().find_last_not_of(" \t\r\n") + 1);
  }

 private:
  // Writes and reads for one tick at most. Returns whether there is more input.
  bool transfer(std::string& output, std::string& input) {
    if (!output.empty()) {
      output.erase(0, std::max<ssize_t>(0, write(requests_.writer, output.data(), output.size())));
    }
    pollfd files[] = {{replies_.reader, POLLIN},
                      {output.empty() ? -1 : int{requests_.writer}, POLLOUT}};
    child_.wait(OwnTime::kTick, files);
    if (files[0].revents == 0) return false;
    if (read_some(replies_.reader, input) > 0) return true;
    // The server has closed its output, and is nearly always about to end.
    requests_.writer = {};
    const std::optional<Ending> ending = await_ending(patience_.seconds);
    throw ending ? death(*ending) : Violation(Symptom::bad_result, "closed its standard output");
  }

  std::optional<Ending> await_ending(double seconds) {
    const double deadline = seconds_now() + seconds;
    while (!child_.ending() && seconds_now() < deadline) child_.wait(OwnTime::kTick);
    return child_.ending();
  }

  // The end of its input asks the server to exit.
  void end() {
    if (requests_.writer.is_open()) {
      requests_.writer = {};
      await_ending(kSecondsToExit);
    }
    child_.stop();
  }

  const PipePatience patience_ = pipe_patience();
  const uint64_t most_memory_ = read_machine().memory / 2;
  Pipe requests_, replies_;
  Child child_;
};

}  // namespace

PipePatience pipe_patience() {
  const PipePatience usual;
  return {seconds_from(kPipeSecondsVariable, usual.seconds),
          seconds_from(kPipeSecondsPerKeyVariable, usual.per_key)};
}

std::unique_ptr<Channel> start_server(const std::string& command) {
  return std::make_unique<ServerProcess>(command);
}

}  // namespace wilt
