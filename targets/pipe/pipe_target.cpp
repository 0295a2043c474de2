#include "wilt/targets/pipe/pipe_target.h"

#include <bit>

#include "wilt/base/files.h"
#include "wilt/base/text.h"
#include "wilt/targets/pipe/connection.h"
#include "wilt/targets/pipe/pipe_instance.h"
#include "wilt/targets/pipe/server_process.h"

namespace wilt {
namespace {

Greeting read_greeting(Connection& server) {
  constexpr size_t kLettersAt = kVersion.size() + 2 * sizeof(uint32_t);
  const std::string_view greeting = server.greeting();
  if (greeting.size() < kLettersAt || !greeting.starts_with(kVersion)) {
    server.reject(fmt::format("sent \"{}\"", printable(greeting)));
  }
  const auto promises = number_at<uint32_t>(greeting.substr(kVersion.size()));
  const auto key_size = number_at<uint32_t>(greeting.substr(kVersion.size() + sizeof promises));
  if (key_size > 65'536) server.reject("gave a key size over 65,536");
  const auto has = [letters = greeting.substr(kLettersAt)](Operation operation) {
    return letters.find(operation.letter) != std::string_view::npos;
  };
  // Requests go one at a time, so nothing can be said about threads.
  const Traits traits = {
      .promises = promises & ~uint32_t{WILT_CONCURRENT_LOOKUPS | WILT_CONCURRENT_INSERTS},
      .key_size = key_size,
      .seals = has(kSeal),
      .removes = has(kRemove),
      .clears = has(kClear),
      .saves = has(kSave),
      .loads = has(kLoad),
      .merges = has(kMerge),
      .locates = has(kLocate),
      .crafts = has(kCraft),
      .remote = true};
  return {traits, has(kRate)};
}

class PipeTarget final : public Target {
 public:
  explicit PipeTarget(StartServer start) : start_(std::move(start)) { connect(); }

  const Traits& traits() const override { return greeting_.traits; }

  std::unique_ptr<Instance> create(Setting setting, const Seed& seed) override {
    std::string body(bytes_of(seed.bytes()));
    body += bytes_of(setting.capacity);
    body += bytes_of(std::bit_cast<uint64_t>(setting.rate));
    return make(kCreate, body, setting.capacity);
  }

  std::unique_ptr<Instance> load(std::string_view bytes, const Seed& seed) override {
    return make(kLoad, std::string(bytes_of(seed.bytes())).append(bytes), bytes.size());
  }

 private:
  void connect() {
    server_ = std::make_shared<Connection>(start_());
    greeting_ = read_greeting(*server_);
  }

  std::unique_ptr<Instance> make(Operation operation, std::string_view body, uint64_t capacity) {
    if (server_->wants_restart()) connect();
    const uint32_t number = ++made_;
    if (!is_done(*server_, {operation, number, body, capacity})) return nullptr;
    return std::make_unique<PipeInstance>(server_, greeting_, number, capacity);
  }

  StartServer start_;
  std::shared_ptr<Connection> server_;
  Greeting greeting_;
  uint32_t made_ = 0;
};

}  // namespace

std::unique_ptr<Target> pipe_target(StartServer start) try {
  return std::make_unique<PipeTarget>(std::move(start));
} catch (const Violation& fault) {
  throw Error(fmt::format("the command must speak the pipe protocol, but {}", fault.what()));
}

std::unique_ptr<Target> open_pipe(const std::string& command) {
  // Lets a Python server import wilt_pipe, after any copy of its own.
  const std::string script =
      fmt::format("export PYTHONPATH=\"${{PYTHONPATH:+$PYTHONPATH:}}\"{}; {}",
                  shell_command({parts_folder()}), command);
  return pipe_target([script] { return start_server(script); });
}

}  // namespace wilt
