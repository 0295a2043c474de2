#include "wilt/targets/pipe/pipe_instance.h"

#include <algorithm>

namespace wilt {
namespace {

constexpr size_t kMostBatchKeys = 16'384;
constexpr size_t kMostBatchBytes = 1 << 20;
constexpr size_t kMostProbes = 1024;
constexpr size_t kLongestCraftedKey = 1024;

}  // namespace

bool is_done(Connection& server, const Request& request) {
  return server.ask(request, 1, 1)[0] != 0;
}

Request PipeInstance::batch(Operation operation, Keys keys) {
  keys = keys.slice(0, kMostBatchKeys);
  const auto all_bytes = [&keys] { return Key(keys[0].begin(), keys[keys.size() - 1].end()); };
  while (keys.size() > 1 && all_bytes().size() > kMostBatchBytes)
    keys = keys.slice(0, keys.size() / 2);
  std::vector<uint32_t> numbers(1 + keys.size(), keys.width());
  numbers[0] = keys.size();
  if (const size_t* offsets = keys.offsets()) {
    for (size_t i = 1; i < numbers.size(); ++i) numbers[i] = offsets[i] - offsets[i - 1];
  }
  body_.assign(reinterpret_cast<const char*>(numbers.data()), 4 * numbers.size())
      .append(all_bytes());
  return {operation, number_, body_, keys.size()};
}

size_t PipeInstance::insert(Keys keys) {
  size_t total = 0;
  while (total < keys.size()) {
    const Request sent = batch(kInsert, keys.slice(total));
    const auto stored = number_at<uint32_t>(server_->ask(sent, 4, 4));
    if (stored > sent.keys) {
      server_->reject(fmt::format("claimed to have stored {} of {} keys", stored, sent.keys));
    }
    total += stored;
    if (stored < sent.keys) break;
  }
  return total;
}

void PipeInstance::contains(Keys keys, uint8_t* answers) {
  for (size_t done = 0; done < keys.size();) {
    const Request sent = batch(kContains, keys.slice(done));
    std::memcpy(answers + done, server_->ask(sent, sent.keys, sent.keys).data(), sent.keys);
    done += sent.keys;
  }
}

bool PipeInstance::seal() { return !greeting_.traits.seals || is_done(*server_, request(kSeal)); }

std::optional<double> PipeInstance::own_rate() {
  if (!greeting_.has_own_rate) return std::nullopt;
  return number_at<double>(server_->ask(request(kRate), 8, 8));
}

bool PipeInstance::remove(Key key) { return is_done(*server_, request(kRemove, key)); }

void PipeInstance::clear() { server_->ask(request(kClear), 0, 0); }

// Callers ask for the size and then for the bytes, which need cross the pipe only once.
size_t PipeInstance::save(char* out, size_t room) {
  const bool kept = unsaved_at_ == server_->requests();
  const std::string_view bytes = kept ? unsaved_ : server_->ask(request(kSave), 0, kLongestBody);
  const bool fits = bytes.size() <= room;
  if (fits) std::copy(bytes.begin(), bytes.end(), out);
  unsaved_ = bytes;
  unsaved_at_ = fits ? 0 : server_->requests();
  return bytes.size();
}

bool PipeInstance::merge(Instance& from) {
  return is_done(*server_, request(kMerge, bytes_of(static_cast<PipeInstance&>(from).number_)));
}

void PipeInstance::locate(Keys keys, Positions& positions) {
  positions.bits.clear();
  positions.offsets.assign(1, 0);
  while (positions.size() < keys.size()) {
    const Request sent = batch(kLocate, keys.slice(positions.size()));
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

std::optional<std::string> PipeInstance::craft(Key like, uint64_t place, uint64_t nonce) {
  body_.assign(bytes_of(place)).append(bytes_of(nonce)).append(like);
  const std::string_view key = server_->ask(request(kCraft, body_), 0, kLongestCraftedKey);
  return key.empty() ? std::nullopt : std::optional(std::string(key));
}

}  // namespace wilt
