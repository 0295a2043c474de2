#include "wilt/checking/keys/key_file.h"

#include <algorithm>

#include <strings.h>

#include "wilt/base/error.h"
#include "wilt/base/files.h"
#include "wilt/base/text.h"
#include "wilt/checking/keys/key_set.h"
#include "wilt/targets/target.h"

namespace wilt {
namespace {

constexpr std::string_view kHexHeader = "#hex";

std::string_view trimmed(std::string_view line) {
  line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t")));
  return line.substr(0, line.find_last_not_of(" \t") + 1);
}

bool is_hex_header(std::string_view line) {
  return line.size() == kHexHeader.size() &&
         strncasecmp(line.data(), kHexHeader.data(), line.size()) == 0;
}

// Lines end in LF, CRLF or CR.
std::string_view take_line(std::string_view& text) {
  const auto end =
      std::find_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; });
  const std::string_view line(text.begin(), end);
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(1, text.size()));
  return line;
}

}  // namespace

KeyList parse_keys(std::string_view text, const std::string& name) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw Error(fmt::format("{} is UTF-16: save it as UTF-8", name));
  }
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);

  KeySet keys;
  bool hex = false;
  for (size_t number = 1; !text.empty(); ++number) {
    const auto bad = [&](std::string_view fault) {
      return Error(fmt::format("{}, line {}: {}", name, number, fault));
    };
    const std::string_view line = take_line(text), content = trimmed(line);
    if (content.empty()) continue;
    if (is_hex_header(content) && (hex || keys.size() == 0)) {
      hex = true;
      continue;
    }
    if (line.size() > kLongestFileKey * (hex ? 2 : 1)) throw bad("a key may be at most 1 MiB long");
    if (line.find('\0') != Key::npos) {
      throw bad("a zero byte, as in UTF-16: save the file as UTF-8, or write binary keys in #hex");
    }
    if (!hex) {
      keys.insert(line);
    } else if (const auto key = from_hex(content)) {
      keys.insert(*key);
    } else {
      throw bad(fmt::format("{} is not hex: write pairs of digits 0-9, a-f", show_key(content)));
    }
    if (keys.size() > kMostFileKeys) throw bad("a file may hold at most 50 million keys");
  }
  if (keys.size() == 0) throw Error(fmt::format("{} holds no keys: write one a line", name));
  return std::move(keys).list();
}

KeyList read_key_file(const std::string& path, size_t key_size) {
  const std::string name = path == "-" ? "standard input" : path;
  KeyList keys = parse_keys(read_file(path, kMostFileBytes), name);
  require_key_size(keys, key_size, name);
  return keys;
}

void require_key_size(Keys keys, size_t key_size, const std::string& name) {
  for (size_t i = 0; key_size != 0 && i < keys.size(); ++i) {
    if (keys[i].size() != key_size) {
      throw Error(fmt::format(
          "{} holds {}, but the target takes only keys of {} bytes: give such keys in #hex", name,
          show_key(keys[i]), key_size));
    }
  }
}

std::string format_keys(Keys keys) {
  std::string text = std::string(kHexHeader) + '\n';
  for (size_t i = 0; i < keys.size(); ++i) text.append(to_hex(keys[i])).push_back('\n');
  return text;
}

}  // namespace wilt
