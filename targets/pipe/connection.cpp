#include "wilt/targets/pipe/connection.h"

#include <bit>

#include "wilt/base/error.h"
#include "wilt/base/text.h"
#include "wilt/core/keys.h"
#include "wilt/targets/violation.h"

namespace wilt {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are sent as they lie in memory");

constexpr size_t kReplyHeader = 1 + sizeof(uint32_t);
constexpr size_t kQuotedBytes = 60;  // of a stray print

}  // namespace

std::string_view Connection::greeting() { return receive(0, 0, kLongestGreeting); }

void Connection::tell(const PipeRequest& request) {
  output_ += row_of(request.operation).letter;
  output_ += bytes_of<uint32_t>(request.filter);
  output_ += bytes_of<uint32_t>(request.body.size());
  output_ += request.body;
  ++requests_;
}

std::string_view Connection::ask(const PipeRequest& request, size_t least_size, size_t most_size) {
  if (fault_) throw Violation(*fault_);
  if (request.body.size() > kLongestBody)
    throw Error("the pipe carries at most 4 GiB in one request");
  stage_ = row_of(request.operation).name;
  tell(request);
  return receive(request.keys, least_size, most_size);
}

std::string_view Connection::receive(uint64_t keys, size_t least_size, size_t most_size) {
  input_.erase(0, used_);
  await(1, keys);
  if (input_[0] != kReplyMark) {
    reject(fmt::format("printed \"{}\" on standard output",
                       printable(input_.substr(0, kQuotedBytes))));
  }
  await(kReplyHeader, keys);
  const size_t size = number_at<uint32_t>(std::string_view(input_).substr(1));
  if (size < least_size || size > most_size) {
    reject(fmt::format("announced {} bytes, not {}{}", grouped(size),
                       least_size == most_size ? "" : "at most ", grouped(most_size)));
  }
  used_ = kReplyHeader + size;
  await(used_, keys);
  return std::string_view(input_).substr(kReplyHeader, size);
}

// The input grows with what has arrived, never with what was announced.
void Connection::await(size_t size, uint64_t keys) try {
  while (input_.size() < size) channel_->exchange(output_, input_, keys);
} catch (const Violation& fault) {
  end_with(fault);
}

void Connection::reject(const std::string& what_it_did) {
  end_with({Symptom::bad_result, what_it_did});
}

void Connection::end_with(const Violation& fault) {
  std::string message = fmt::format("at {}, the server {}", stage_, fault.what());
  const std::string errors = channel_->stop();
  if (!errors.empty()) message += "\nits standard error:\n" + errors;
  throw Violation(fault_.emplace(fault.symptom, message, fault.ending));
}

}  // namespace wilt
