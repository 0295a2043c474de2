// Target names: any name is refused with an Error, or can be spelt again from its parts. Either way
// it can be shown on one line.
#include "wilt/base/error.h"
#include "wilt/base/text.h"
#include "wilt/fuzz/own/list.h"
#include "wilt/targets/catalog.h"
#include "wilt/targets/violation.h"

namespace wilt {
namespace {

bool is_spelt(const std::string& name, const TargetName& parts) {
  using Kind = TargetName::Kind;
  if (parts.kind == Kind::pipe) return !parts.what.empty() && name == "pipe:" + parts.what;
  if (parts.kind == Kind::zoo) return name == "zoo:" + parts.what;
  if (parts.kind != Kind::core) return name == parts.what;
  return core_target(parts.what, parts.hash) != nullptr &&
         (name == "wilt" || name == parts.what || name == parts.what + ':' + parts.hash);
}

bool has_controls(std::string_view text) {
  return std::any_of(text.begin(), text.end(), [](uint8_t c) { return c < ' ' || c == 0x7f; });
}

}  // namespace

void fuzz_target_name(std::string_view bytes) try {
  const std::string name(bytes), shown = printable(bytes);
  require(!has_controls(shown) && printable(shown) == shown, "a name is shown unescaped");
  require(!has_controls(shell_command({name})), "a name is quoted with control characters");
  require(is_spelt(name, parse_target_name(name)), "a name was taken for another");
} catch (const Error& refusal) {
  require(*refusal.what() != '\0', "a refusal gives no reason");
}

}  // namespace wilt
