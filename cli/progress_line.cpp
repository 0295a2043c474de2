#include "wilt/cli/progress_line.h"

#include <condition_variable>
#include <cstdio>

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "wilt/base/clock.h"

namespace wilt {
namespace {

constexpr char kClearLine[] = "\r\x1b[K";
constexpr double kSecondsBetweenLogLines = 10;
constexpr std::chrono::milliseconds kInterval{250};

bool is_terminal() { return isatty(STDERR_FILENO) == 1; }

}  // namespace

ProgressLine::~ProgressLine() {
  if (is_terminal()) std::fputs(kClearLine, stderr);
}

void ProgressLine::show(const std::string& text, double seconds) {
  if (is_terminal()) {
    winsize size{};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    std::fputs((kClearLine + text.substr(0, size.ws_col > 0 ? size.ws_col - 1 : 79)).c_str(),
               stderr);
  } else if (seconds >= last_logged_ + kSecondsBetweenLogLines) {
    last_logged_ = seconds;
    std::fputs((text + '\n').c_str(), stderr);
  }
}

StageLine::StageLine()
    : thread_([this, start = seconds_now()](const std::stop_token& stop) {
        ProgressLine line;
        std::condition_variable_any never;
        std::unique_lock lock(mutex_);
        while (!never.wait_for(lock, stop, kInterval, [&] { return stop.stop_requested(); })) {
          const double seconds = seconds_now() - start;
          line.show(fmt::format("{:.0f} s: {}", seconds, stage_), seconds);
        }
      }) {}

void StageLine::set(const std::string& stage) {
  const std::lock_guard lock(mutex_);
  stage_ = stage;
}

}  // namespace wilt
