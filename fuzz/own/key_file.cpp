// Key files: any text is refused with an Error, or gives distinct keys that survive rewriting.
#include "wilt/checking/keys/key_file.h"

#include "wilt/base/error.h"
#include "wilt/checking/keys/key_set.h"
#include "wilt/fuzz/own/list.h"
#include "wilt/targets/violation.h"

namespace wilt {
namespace {

std::optional<KeyList> parsed(std::string_view text) try {
  return parse_keys(text, "FILE");
} catch (const Error& refusal) {
  const std::string_view message = refusal.what();
  require(message.starts_with("FILE") && message.find('\n') == Key::npos,
          "a refusal is not one line that names the file");
  return std::nullopt;
}

std::string with_crlf(std::string_view text) {
  std::string result;
  for (const char c : text) result += c == '\n' ? "\r\n" : std::string(1, c);
  return result;
}

}  // namespace

void fuzz_key_file(std::string_view bytes) {
  const std::optional<KeyList> keys = parsed(bytes);
  require(parsed(with_crlf(bytes)) == keys, "CRLF changes the keys");
  if (!keys) return;
  require(!keys->empty() && KeySet(*keys).size() == keys->size(), "the keys are not distinct");
  require(parsed(std::string(bytes) + "\n\n") == keys, "blank lines change the keys");
  require(parsed(format_keys(*keys)) == keys, "the keys change when written and read again");
}

}  // namespace wilt
