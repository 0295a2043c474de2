// The framing of the pipe protocol (docs/pipe.md). Nothing that a server says is trusted.
#pragma once

#include <cstring>
#include <memory>
#include <string>

#include "wilt/core/detail/words.h"
#include "wilt/targets/operations.h"
#include "wilt/targets/pipe/channel.h"

namespace wilt {

struct PipeRequest {
  Operation operation;
  uint32_t filter;
  std::string_view body;
  uint64_t keys;  // how many it involves
};

inline constexpr std::string_view kVersion = "wilt1";
inline constexpr size_t kLongestBody = UINT32_MAX, kLongestGreeting = 256;

// No UTF-8 text holds this byte, so a stray print cannot pass for a reply.
inline constexpr char kReplyMark = '\xff';

// `bytes` holds at least a T.
template <class T>
T number_at(std::string_view bytes) {
  return load_word<T>(bytes.data());
}

// Faults are thrown as Violation, and the first one ends the connection.
class Connection {
 public:
  explicit Connection(std::unique_ptr<Channel> channel) : channel_(std::move(channel)) {}

  // Each returns the body of a reply, which lasts until the next call.
  std::string_view greeting();
  std::string_view ask(const PipeRequest& request, size_t least_size, size_t most_size);

  // For a request without a reply. It travels with the next one.
  void tell(const PipeRequest& request);

  // Blames the server for the last reply.
  [[noreturn]] void reject(const std::string& what_it_did);

  uint64_t requests() const { return requests_; }

  bool has_ended() const { return fault_.has_value(); }

 private:
  [[noreturn]] void end_with(const Violation& fault);
  std::string_view receive(uint64_t keys, size_t least_size, size_t most_size);
  void await(size_t size, uint64_t keys);

  std::unique_ptr<Channel> channel_;
  std::string output_, input_;
  size_t used_ = 0;  // of the input
  uint64_t requests_ = 0;
  std::string_view stage_ = "the greeting";
  std::optional<Violation> fault_;
};

}  // namespace wilt
