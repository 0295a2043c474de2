#include "wilt/targets/pipe/server_process.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "wilt/base/clock.h"
#include "wilt/base/text.h"
#include "wilt/targets/pipe/keeper.h"

namespace wilt {
namespace {

constexpr size_t kChunk = 1 << 16;
constexpr size_t kKeptErrorBytes = 300;  // at each end: Java names the cause first, Python last
constexpr double kSecondsToExit = 0.5;

Error cannot_start() {
  return Error(fmt::format("cannot start the server ({}): raise the limits on processes and files",
                           std::strerror(errno)));
}

struct Pipe {
  Pipe() {
    if (pipe2(ends, O_CLOEXEC) != 0) throw cannot_start();
  }
  Pipe(const Pipe&) = delete;
  ~Pipe() {
    shut(reader);
    shut(writer);
  }
  static void shut(int& end) {
    if (end >= 0) close(end);
    end = -1;
  }

  int ends[2] = {};
  int &reader = ends[0], &writer = ends[1];
};

// Returns false once the deadline has passed.
bool wait_for(std::span<pollfd> files, double deadline) {
  const double left = deadline - seconds_now();
  if (left > 0) poll(files.data(), files.size(), std::ceil(1000 * std::min(left, 60.0)));
  return left > 0;
}

// Returns false at the end of the file.
bool read_more(int file, std::string& text) {
  char chunk[kChunk];
  const ssize_t size = read(file, chunk, sizeof chunk);
  if (size > 0) text.append(chunk, size);
  return size > 0;
}

double timeout_seconds() {
  const char* text = std::getenv("WILT_PIPE_TIMEOUT");
  const double seconds = text == nullptr ? kPipeTimeoutSeconds : std::atof(text);
  if (seconds > 0) return seconds;
  throw Error("WILT_PIPE_TIMEOUT is not a positive number: give it in seconds, or unset it");
}

class ServerProcess final : public Channel {
 public:
  explicit ServerProcess(const std::string& command) {
    keeper_ =
        start_kept(command, {requests_.reader, replies_.writer, errors_.writer, lifeline_.reader});
    if (keeper_ < 0) throw cannot_start();
    // The reading end of the requests stays open here too, so that no write raises SIGPIPE.
    Pipe::shut(replies_.writer);
    Pipe::shut(errors_.writer);
    fcntl(requests_.writer, F_SETFL, O_NONBLOCK);
    fcntl(requests_.writer, F_SETPIPE_SZ, 4 * kChunk);
  }
  ~ServerProcess() override { stop(); }

  void exchange(std::string& output, std::string& input, uint64_t keys) override {
    const double patience = timeout_ * (1 + keys / 1e5);
    for (const double deadline = seconds_now() + patience;;) {
      if (!output.empty()) {
        output.erase(0,
                     std::max<ssize_t>(0, write(requests_.writer, output.data(), output.size())));
      }
      pollfd files[] = {{replies_.reader, POLLIN},
                        {errors_.reader, POLLIN},
                        {output.empty() ? -1 : requests_.writer, POLLOUT}};
      if (!wait_for(files, deadline)) {
        throw Stall(fmt::format(
            "stalled for {:.3g} s (it must flush each reply; WILT_PIPE_TIMEOUT allows more)",
            patience));
      }
      if (files[1].revents != 0) read_errors();
      if (files[0].revents == 0) continue;
      if (read_more(replies_.reader, input)) return;
      const int status = stop();
      if (status > 128) throw Violation(fmt::format("died ({})", strsignal(status - 128)));
      throw Violation(fmt::format("exited with status {}", status));
    }
  }

  std::string last_words() override {
    stop();
    std::string line;
    for (const char c : error_text_) {
      const bool space = c == ' ' || c == '\t' || c == '\n' || c == '\r';
      if (!space || !(line.empty() || line.back() == ' ')) line += space ? ' ' : c;
    }
    if (line.ends_with(' ')) line.pop_back();
    return printable(line);
  }

 private:
  void read_errors() {
    if (!read_more(errors_.reader, error_text_)) Pipe::shut(errors_.reader);
    if (error_text_.size() <= 2 * kKeptErrorBytes) return;
    error_text_.replace(kKeptErrorBytes, error_text_.size() - 2 * kKeptErrorBytes, " ... ");
  }

  // The end of its input asks the server to exit, and the end of its errors shows that it has.
  int stop() {
    if (lifeline_.writer < 0) return 0;
    Pipe::shut(requests_.writer);
    for (const double deadline = seconds_now() + kSecondsToExit; errors_.reader >= 0;) {
      pollfd file = {errors_.reader, POLLIN};
      if (!wait_for({&file, 1}, deadline)) break;
      if (file.revents != 0) read_errors();
    }
    Pipe::shut(lifeline_.writer);
    int status = 0;
    while (waitpid(keeper_, &status, 0) < 0 && errno == EINTR) {
    }
    return WEXITSTATUS(status);
  }

  double timeout_ = timeout_seconds();
  Pipe requests_, replies_, errors_, lifeline_;
  pid_t keeper_;
  std::string error_text_;
};

}  // namespace

std::unique_ptr<Channel> start_server(const std::string& command) {
  return std::make_unique<ServerProcess>(command);
}

}  // namespace wilt
