#include "wilt/checking/check.h"

#include <utility>

#include "wilt/base/error.h"
#include "wilt/checking/outcome.h"

namespace wilt {
namespace {

// Gives the context another stream of random numbers while it lives, and then leaves it as if
// nothing had been done in between.
class SideStream {
 public:
  explicit SideStream(Context& context)
      : context_(context), main_(context.random), fatal_settings_(context.fatal_settings) {
    context.random = Random(context.random.next(), std::to_string(++context.attempts));
    attempts_ = context.attempts;
  }
  ~SideStream() {
    context_.random = main_;
    context_.attempts = attempts_;
    context_.fatal_settings = fatal_settings_;
  }

 private:
  Context& context_;
  Random main_;
  std::vector<Conditions> fatal_settings_;
  uint64_t attempts_;
};

}  // namespace

Outcome Supervisor::attempt(const std::function<Outcome()>& work, AttemptLimits) try {
  return work();
} catch (const Skip& skip) {
  return skipped(skip.reason, skip.what());
} catch (const Violation& violation) {
  // A pipe's message goes on with the server's standard error.
  const std::string message = violation.what();
  const size_t line_end = std::min(message.find('\n'), message.size());
  return failed({violation.symptom, message.substr(0, line_end), case_ + message.substr(line_end),
                 violation.ending});
} catch (const Error&) {
  throw;
} catch (const std::bad_alloc&) {
  return failed({Symptom::memory, describe(kOutOfMemory), case_, kOutOfMemory});
} catch (const std::exception& exception) {
  return failed({Symptom::crash, fmt::format("threw an exception: {}", exception.what()), case_});
}

Outcome Context::attempt(const std::function<Outcome()>& work, AttemptLimits limits) {
  const SideStream stream(*this);
  return supervisor.attempt(work, limits);
}

std::string Context::in_earlier_process(const std::function<std::string()>& work) {
  const SideStream stream(*this);
  return supervisor.in_earlier_process(work);
}

void skip_without(const Context& context, Operation operation) {
  skip_unless(context.traits().has(operation),
              "needs " + context.traits().function_name(operation));
}

}  // namespace wilt
