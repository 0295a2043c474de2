#include "wilt/checking/keys/key_file.h"

#include <algorithm>

#include "wilt/base/error.h"
#include "wilt/base/files.h"
#include "wilt/base/text.h"
#include "wilt/checking/keys/key_set.h"
#include "wilt/checking/keys/misreading.h"
#include "wilt/checking/keys/unicode.h"
#include "wilt/targets/target.h"

namespace wilt {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr size_t kUsualIntegerBytes = 8;
constexpr size_t kLinesToJudgeBy = 100;  // whether a file would be misread
constexpr size_t kKeysInBatch = 1024;

// The lines that are not blank. They end in LF, CRLF or CR.
class LineReader {
 public:
  explicit LineReader(std::string_view text) : rest_(text) {}

  std::optional<std::string_view> next() {
    while (!rest_.empty()) {
      const auto end =
          std::find_if(rest_.begin(), rest_.end(), [](char c) { return c == '\n' || c == '\r'; });
      const std::string_view line(rest_.begin(), end);
      rest_.remove_prefix(line.size());
      rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<size_t>(1, rest_.size()));
      ++number_;
      if (!trimmed(line).empty()) return line;
    }
    return std::nullopt;
  }

  size_t number() const { return number_; }  // of the last line given

 private:
  std::string_view rest_;
  size_t number_ = 0;
};

// The format that the first line names, which is then taken from `lines`; or else text.
KeyFormat take_format(LineReader& lines, const std::string& name, size_t key_size) {
  LineReader ahead = lines;
  std::vector<std::string_view> first;
  while (const auto line = ahead.next()) {
    first.push_back(*line);
    if (first.size() == kLinesToJudgeBy) break;
  }
  if (const auto named = first.empty() ? std::nullopt : format_in_header(first[0])) {
    lines.next();
    return *named;
  }
  if (const auto cause = likely_misreading(first, key_size)) {
    throw Error(fmt::format("{} {}. If each line really is a key, make #text the first line", name,
                            *cause));
  }
  return {};
}

// Throws Error, without the file's name, for a line that is not in the format.
std::string key_of(std::string_view line, KeyFormat format, size_t key_size) {
  if (line.size() > kLongestFileKey * (format.kind == KeyFormat::hex ? 2 : 1)) {
    throw Error("a key may be at most 1 MiB long");
  }
  if (line.find('\0') != Key::npos) {
    throw Error(
        "a zero byte, as in UTF-16 or a binary file: save it as UTF-8, or write the keys in #hex");
  }
  if (format.kind == KeyFormat::text) return std::string(line);
  line = trimmed(line);
  if (format.kind == KeyFormat::hex) {
    if (auto key = from_hex(line)) return std::move(*key);
    throw Error(fmt::format("{} is not hex: write pairs of digits 0-9, a-f", show_key(line)));
  }
  size_t bytes = format.integer_bytes;
  if (bytes == 0) bytes = key_size != 0 ? key_size : kUsualIntegerBytes;
  if (auto key = integer_key(line, bytes, format.big_endian)) return std::move(*key);
  throw Error(fmt::format("{} is not an integer of {}: write one such as 42, -7 or 0x2a",
                          show_key(line), counted(bytes, "byte")));
}

}  // namespace

KeyList parse_keys(std::string_view text, const std::string& name, size_t key_size,
                   std::optional<KeyFormat> format) {
  if (const auto cause = foreign_format(text)) throw Error(name + ' ' + *cause);
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  LineReader lines(text);
  if (!format) format = take_format(lines, name, key_size);

  KeySet keys;
  KeyList batch;
  const auto add_batch = [&] {
    keys.insert_all(batch);
    batch.clear();
    if (keys.size() > kMostFileKeys) {
      throw Error(
          fmt::format("{} holds over {} keys: give a part of it", name, grouped(kMostFileKeys)));
    }
  };
  while (const auto line = lines.next()) {
    // Files that were joined have a header each.
    if (format->kind != KeyFormat::text && format_in_header(*line) == format) continue;
    try {
      const std::string key = key_of(*line, *format, key_size);
      if (key_size != 0 && key.size() != key_size) {
        throw Error(
            fmt::format("{} gives a key of {}, but the target takes only keys of {}: give such "
                        "keys as #int or in #hex",
                        show_key(*line), counted(key.size(), "byte"), counted(key_size, "byte")));
      }
      batch.push_back(key);
    } catch (const Error& fault) {
      throw Error(fmt::format("{}, line {}: {}", name, lines.number(), fault.what()));
    }
    if (batch.size() == kKeysInBatch) add_batch();
  }
  add_batch();
  if (keys.size() == 0) throw Error(fmt::format("{} holds no keys: write one a line", name));
  return std::move(keys).list();
}

KeySource parse_key_source(const std::string& typed) {
  const size_t colon = typed.find(':');
  std::error_code ignored;
  if (colon == std::string::npos || std::filesystem::exists(typed, ignored)) return {typed};
  const std::optional<KeyFormat> format = format_named(typed.substr(0, colon));
  return {format ? typed.substr(colon + 1) : typed, format};
}

KeyList read_key_file(const std::string& typed, size_t key_size) {
  const auto [path, format] = parse_key_source(typed);
  return parse_keys(read_file(path, kMostFileBytes), path == "-" ? "standard input" : path,
                    key_size, format);
}

KeyList read_keys_for(const Traits& traits, const std::string& typed) {
  KeyList keys = read_key_file(typed, traits.key_size);
  for (size_t i = 0; traits.takes_text() && i < keys.size(); ++i) {
    if (is_utf8(keys[i])) continue;
    throw Error(
        fmt::format("{} has the key {}, and the target takes only UTF-8: save the file as that",
                    typed, show_key(keys[i])));
  }
  return keys;
}

std::string format_keys(Keys keys) {
  std::string text = "#hex\n";
  for (size_t i = 0; i < keys.size(); ++i) text.append(to_hex(keys[i])).push_back('\n');
  return text;
}

}  // namespace wilt
