#include "wilt/targets/other_version.h"

#include "wilt/base/error.h"
#include "wilt/base/files.h"
#include "wilt/base/text.h"
#include "wilt/targets/catalog.h"
#include "wilt/targets/pipe/pipe_target.h"
#include "wilt/targets/pipe/serve.h"

namespace wilt {
namespace {

constexpr std::string_view kServe = "--serve-other-version";  // then the name, and the options

}  // namespace

std::unique_ptr<Target> open_other_version(const std::string& name,
                                           const TargetOptions& options) try {
  std::vector<std::string> words = {"exec", own_path(), std::string(kServe), name};
  words.insert(words.end(), options.begin(), options.end());
  return open_pipe(shell_command(words));
} catch (const Error& error) {
  const std::string message = error.what();
  throw Error(fmt::format("--against {}: {}", name, message.substr(message.rfind('\n') + 1)));
}

void serve_other_version_if_asked(int count, char** arguments) {
  if (count < 3 || arguments[1] != kServe) return;
  const std::string name = arguments[2];
  serve([&] {
    try {
      std::unique_ptr<Target> plain = open_target(name);
      if (count == 3 || !plain->traits().has(Operation::configure)) return plain;
      return open_target(name, {}, {arguments + 3, arguments + count});
    } catch (const Error& error) {
      fmt::print(stderr, "{}", printable(error.what()));
      std::_Exit(2);
    }
  });
  std::_Exit(0);
}

}  // namespace wilt
