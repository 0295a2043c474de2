// The operations of the pipe protocol, and their bodies.
#include "wilt/targets/pipe/pipe_target.h"

#include <algorithm>
#include <bit>

#include "wilt/base/error.h"
#include "wilt/base/files.h"
#include "wilt/base/text.h"
#include "wilt/targets/pipe/connection.h"
#include "wilt/targets/pipe/server_process.h"
#include "wilt/targets/violation.h"

namespace wilt {
namespace {

constexpr size_t kMostBatchKeys = 16'384;
constexpr size_t kMostBatchBytes = 1 << 20;

// Makes a request whose reply is a flag.
bool ask_flag(Connection& server, const PipeRequest& request) {
  return server.ask(request, 1, 1)[0] != 0;
}

// One filter in a server.
class PipeInstance final : public Instance {
 public:
  PipeInstance(std::shared_ptr<Connection> server, const Traits& traits, uint32_t number,
               uint64_t capacity)
      : server_(std::move(server)), traits_(traits), number_(number), capacity_(capacity) {}
  PipeInstance(const PipeInstance&) = delete;
  ~PipeInstance() override { server_->tell(request(Operation::destroy)); }

  size_t insert(Keys keys) override {
    size_t total = 0;
    while (total < keys.size()) {
      const PipeRequest sent = batch(Operation::insert, keys.slice(total));
      const auto stored = number_at<uint32_t>(server_->ask(sent, 4, 4));
      if (stored > sent.keys) {
        server_->reject(
            fmt::format("claimed to have stored {} of {}", stored, counted(sent.keys, "key")));
      }
      total += stored;
      if (stored < sent.keys) break;
    }
    return total;
  }

  void contains(Keys keys, uint8_t* answers) override {
    for (size_t done = 0; done < keys.size();) {
      const PipeRequest sent = batch(Operation::contains, keys.slice(done));
      std::memcpy(answers + done, server_->ask(sent, sent.keys, sent.keys).data(), sent.keys);
      done += sent.keys;
    }
  }

  bool seal() override {
    return !traits_.has(Operation::seal) || ask_flag(*server_, request(Operation::seal));
  }

  std::optional<double> own_rate() override {
    if (!traits_.has(Operation::rate)) return std::nullopt;
    return number_at<double>(server_->ask(request(Operation::rate), 8, 8));
  }

  bool remove(Key key) override { return ask_flag(*server_, request(Operation::remove, key)); }

  void clear() override { server_->ask(request(Operation::clear), 0, 0); }

  double count() override {
    return number_at<double>(server_->ask(request(Operation::count), 8, 8));
  }

  void rebuild() override { server_->ask(request(Operation::rebuild), 0, 0); }

  // Callers ask for the size and then for the bytes, which need cross the pipe only once.
  size_t save(char* out, size_t room) override {
    if (last_save_request_ != server_->requests()) {
      last_save_ = server_->ask(request(Operation::save), 0, kLongestBody);
    }
    const bool fits = last_save_.size() <= room;
    if (fits) last_save_.copy(out, room);
    last_save_request_ = fits ? 0 : server_->requests();
    return last_save_.size();
  }

  bool merge(Instance& from) override {
    const uint32_t other = static_cast<PipeInstance&>(from).number_;
    return ask_flag(*server_, request(Operation::merge, bytes_of<uint32_t>(other)));
  }

  void locate(Keys keys, Positions& positions) override {
    positions.bits.clear();
    positions.offsets.assign(1, 0);
    while (positions.size() < keys.size()) {
      const PipeRequest sent = batch(Operation::locate, keys.slice(positions.size()));
      std::string_view reply = server_->ask(sent, 0, sent.keys * (4 + 8 * kMostProbes));
      const auto take = [&](size_t size) {
        if (reply.size() < size) server_->reject("left out some positions");
        reply.remove_prefix(size);
        return std::string_view(reply.data() - size, size);
      };
      for (size_t key = 0; key < sent.keys; ++key) {
        const auto probes = number_at<uint32_t>(take(4));
        for (size_t i = 0; i < probes; ++i) positions.bits.push_back(number_at<uint64_t>(take(8)));
        positions.offsets.push_back(positions.bits.size());
      }
      if (!reply.empty()) server_->reject("sent more positions than it announced");
    }
  }

  std::optional<std::string> craft(Key like, uint64_t place, uint64_t nonce) override {
    body_.assign(bytes_of(place)).append(bytes_of(nonce)).append(like);
    const Key key = server_->ask(request(Operation::craft, body_), 0, kLongestCraftedKey);
    return key.empty() ? std::nullopt : std::optional(std::string(key));
  }

  uint64_t storage_reads(Keys keys) override {
    uint64_t reads = 0;
    for (size_t done = 0; done < keys.size();) {
      const PipeRequest sent = batch(Operation::storage_reads, keys.slice(done));
      reads += number_at<uint64_t>(server_->ask(sent, 8, 8));
      done += sent.keys;
    }
    return reads;
  }

 private:
  PipeRequest request(Operation operation, std::string_view body = "") const {
    return {operation, number_, body, capacity_};
  }

  // For as many of the leading keys as make one batch; `keys` of the result says how many.
  PipeRequest batch(Operation operation, Keys keys) {
    keys = keys.slice(0, kMostBatchKeys);
    const auto all_bytes = [&keys] { return Key(keys[0].begin(), keys[keys.size() - 1].end()); };
    while (keys.size() > 1 && all_bytes().size() > kMostBatchBytes) {
      keys = keys.slice(0, keys.size() / 2);
    }
    std::vector<uint32_t> numbers(1 + keys.size());  // the count, and each key's size
    numbers[0] = keys.size();
    for (size_t i = 0; i < keys.size(); ++i) numbers[1 + i] = keys[i].size();
    body_.assign(reinterpret_cast<const char*>(numbers.data()), 4 * numbers.size())
        .append(all_bytes());
    return {operation, number_, body_, keys.size()};
  }

  std::shared_ptr<Connection> server_;
  const Traits& traits_;
  uint32_t number_;
  uint64_t capacity_;
  std::string body_;
  std::string_view last_save_;      // a reply, which lasts until the next request
  uint64_t last_save_request_ = 0;  // its request's number, if the caller has yet to take it
};

Traits read_greeting(Connection& server, std::string_view greeting) {
  constexpr size_t kLettersAt = kVersion.size() + 2 * sizeof(uint32_t);
  if (greeting.size() < kLettersAt || !greeting.starts_with(kVersion)) {
    server.reject(fmt::format("sent \"{}\"", printable(greeting)));
  }
  const auto promises = number_at<uint32_t>(greeting.substr(kVersion.size()));
  const auto key_size = number_at<uint32_t>(greeting.substr(kVersion.size() + sizeof promises));
  if (key_size > kLargestKeySize) server.reject("gave a key size over " + grouped(kLargestKeySize));
  if (key_size != 0 && (promises & WILT_TEXT) != 0)
    server.reject("takes text, and gave a key size");
  // Requests go one at a time, so nothing can be said about threads.
  constexpr uint32_t kThreads =
      WILT_CONCURRENT_LOOKUPS | WILT_CONCURRENT_INSERTS | WILT_CONCURRENT_SAVES;
  Traits traits{.promises = promises & ~kThreads, .key_size = key_size, .remote = true};
  for (const OperationRow& row : kOperations) {
    const bool listed = row.letter != 0 && greeting.find(row.letter, kLettersAt) != Key::npos;
    traits.set(row.operation, listed);
  }
  return traits;
}

class PipeTarget final : public Target {
 public:
  explicit PipeTarget(StartServer start) : start_(std::move(start)) { connect(); }

  const Traits& traits() const override { return traits_; }

  std::unique_ptr<Instance> create(Setting setting, const Seed& seed) override {
    std::string body(bytes_of(seed.bytes()));
    body += bytes_of(setting.capacity);
    body += bytes_of(std::bit_cast<uint64_t>(setting.rate));
    return make(Operation::create, body, setting.capacity);
  }

  std::unique_ptr<Instance> load(std::string_view bytes, const Seed& seed) override {
    return make(Operation::load, std::string(bytes_of(seed.bytes())).append(bytes), bytes.size());
  }

  bool configure(const std::string& name, const std::string& value) override {
    const std::string option = name + '=' + value;
    const bool understood = send_option(option);
    if (understood) options_.push_back(option);
    return understood;
  }

 private:
  void connect() {
    server_ = std::make_shared<Connection>(start_());
    traits_ = read_greeting(*server_, server_->greeting());
    for (const std::string& option : options_) {
      if (!send_option(option)) server_->reject("refused an option that it took before");
    }
  }

  // A server that understands it greets again.
  bool send_option(const std::string& option) {
    const std::string_view reply =
        server_->ask({Operation::configure, 0, option, 0}, 0, kLongestGreeting);
    if (!reply.empty()) traits_ = read_greeting(*server_, reply);
    return !reply.empty();
  }

  std::unique_ptr<Instance> make(Operation operation, std::string_view body, uint64_t capacity) {
    if (server_->has_ended()) connect();
    const uint32_t number = ++made_;
    if (!ask_flag(*server_, {operation, number, body, capacity})) return nullptr;
    return std::make_unique<PipeInstance>(server_, traits_, number, capacity);
  }

  StartServer start_;
  std::vector<std::string> options_;  // for a server that is started again
  std::shared_ptr<Connection> server_;
  Traits traits_;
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
