#include "wilt/audit/isolation/messages.h"

#include <cstring>

#include <nlohmann/json.hpp>
#include <sys/stat.h>
#include <unistd.h>

namespace wilt {

// CBOR, unlike JSON's text, carries any bytes in a string.
using nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Setting, capacity, rate)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Figures, block_bits, honest_fills, chosen_fills, ideal_fills,
                                   budgets, damage)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, status, summary, example, figures, cause)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reply, kind, outcome, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, check, run_seed, deep, time_limit, note)

namespace {

std::string to_bytes(const json& message) {
  std::string bytes;
  json::to_cbor(message, bytes);
  return bytes;
}

}  // namespace

std::string encode(const Request& request) {
  json message = request;
  if (request.setting) message["setting"] = *request.setting;
  return to_bytes(message);
}

Request decode_request(std::string_view bytes) {
  const json message = json::from_cbor(bytes);
  auto request = message.get<Request>();
  if (message.contains("setting")) request.setting = message["setting"].get<Setting>();
  return request;
}

std::string encode(const Reply& reply) { return to_bytes(reply); }

Reply decode_reply(std::string_view bytes) try {
  return json::from_cbor(bytes).get<Reply>();
} catch (const json::exception&) {
  return {};
}

// The count, the offsets, and the bytes.
std::string encode(const KeyList& keys) {
  const Keys view = keys;
  return std::string(bytes_of(keys.size()))
      .append(reinterpret_cast<const char*>(view.offsets()), (keys.size() + 1) * sizeof(size_t))
      .append(view.bytes(), view.offsets()[keys.size()]);
}

KeyList decode_keys(std::string_view bytes) {
  size_t count = 0;
  std::memcpy(&count, bytes.data(), sizeof count);
  std::vector<size_t> offsets(count + 1);
  std::memcpy(offsets.data(), &bytes[sizeof count], offsets.size() * sizeof(size_t));
  return KeyList(Keys(bytes.data() + (count + 2) * sizeof(size_t), offsets.data(), count));
}

std::string read_message(int file) {
  struct stat status {};
  fstat(file, &status);
  std::string bytes(status.st_size, '\0');
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t size = pread(file, &bytes[done], bytes.size() - done, done);
    if (size <= 0) return {};
    done += size;
  }
  return bytes;
}

void write_message(int file, std::string_view bytes) {
  bool written = ftruncate(file, bytes.size()) == 0;
  for (size_t done = 0; written && done < bytes.size();) {
    const ssize_t size = pwrite(file, &bytes[done], bytes.size() - done, done);
    written = size > 0;
    done += size;
  }
  if (!written)
    throw Error(fmt::format("cannot pass a message to a check ({})", std::strerror(errno)));
}

}  // namespace wilt
