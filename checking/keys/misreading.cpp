#include "wilt/checking/keys/misreading.h"

#include <algorithm>
#include <cctype>
#include <functional>
#include <vector>

#include "wilt/base/text.h"
#include "wilt/checking/keys/key_format.h"
#include "wilt/targets/target.h"

namespace wilt {
namespace {

using namespace std::string_view_literals;
using Lines = std::span<const std::string_view>;
using Fields = std::vector<std::string_view>;

constexpr size_t kNone = std::string_view::npos;
constexpr size_t kMostTitleLines = 5;  // above a header
constexpr size_t kLongestColumnName = 40;
constexpr size_t kWidestInteger = 16;  // bytes

constexpr std::pair<std::string_view, const char*> kSignatures[] = {
    {"\x1f\x8b", "is compressed with gzip: pipe it through zcat, and give - as the file"},
    {"\x28\xb5\x2f\xfd",
     "is compressed with zstd: pipe it through zstdcat, and give - as the file"},
    {"\xfd\x37zXZ", "is compressed with xz: pipe it through xzcat, and give - as the file"},
    {"BZh91AY&SY", "is compressed with bzip2: pipe it through bzcat, and give - as the file"},
    {"PK\x03\x04", "is a zip archive or a spreadsheet: unpack it, or save the keys as text"},
    {"\xd0\xcf\x11\xe0", "is a spreadsheet: save the keys as text"},
    {"PAR1\x15", "is a Parquet file: export the keys as text"},
    {"SQLite format 3\0"sv, "is a SQLite database: export the keys as text"},
    {"\xff\xfe\0\0"sv, "is UTF-32: save it as UTF-8"},
    {"\xff\xfe", "is UTF-16: save it as UTF-8"},
    {"\xfe\xff", "is UTF-16: save it as UTF-8"}};

// The last words of the names that a column of keys usually has, as in "User ID".
constexpr std::string_view kColumnWords[] = {
    "id",    "ids",    "key",  "keys", "name", "username", "user", "email",   "url",
    "value", "number", "hash", "uuid", "guid", "domain",   "ip",   "address", "word"};

bool all(Lines lines, const auto& holds) {
  return !lines.empty() && std::all_of(lines.begin(), lines.end(), holds);
}

bool is_comment(std::string_view line) { return line.starts_with('#'); }
bool is_hex(std::string_view line) { return from_hex(line).has_value(); }
bool ends_in_space(std::string_view line) { return line.ends_with(' ') || line.ends_with('\t'); }
bool is_quoted(std::string_view line) {
  return line.size() >= 2 && line.starts_with('"') && line.ends_with('"');
}

// Without what spreadsheets put around a cell.
std::string_view bare(std::string_view line) { return trimmed(line, " \t\"',;"); }

// Whether the lines below a supposed header bear it out. A list of hashtags has no header.
bool bears_out(KeyFormat format, Lines above, Lines below) {
  if (format.kind == KeyFormat::text) {
    return std::all_of(above.begin(), above.end(), is_comment) &&
           all(below, std::not_fn(is_comment));
  }
  const auto fits = format.kind == KeyFormat::hex ? is_hex : is_decimal;
  const auto keys = std::find_if_not(below.begin(), below.end(), is_comment);
  return all({keys, below.end()}, [&](std::string_view line) { return fits(bare(line)); });
}

std::optional<std::string> spoilt_header(Lines lines) {
  for (size_t i = 0; i < lines.size(); ++i) {
    if (!is_comment(bare(lines[i]))) continue;
    const std::string_view words = trimmed(bare(lines[i]), "# \t");
    const std::string_view word = words.substr(0, words.find_first_of(" \t,;:"));
    const std::optional<KeyFormat> format = format_named(word);
    if (!format || !bears_out(*format, lines.first(i), lines.subspan(i + 1))) continue;
    return fmt::format(
        "has the line {}, but #{} counts only as the first line, alone and unquoted: mend it",
        show_key(lines[i]), word);
  }
  return std::nullopt;
}

Fields fields_of(std::string_view line, char delimiter) {
  Fields fields;
  bool in_quotes = false;
  size_t start = 0;
  for (size_t i = 0; i <= line.size(); ++i) {
    if (i < line.size() && line[i] == '"') in_quotes = !in_quotes;
    if (i < line.size() && (line[i] != delimiter || in_quotes)) continue;
    fields.push_back(trimmed(line.substr(start, i - start), " \""));
    start = i + 1;
  }
  return fields;
}

// A number, an address or a path, as opposed to a word or a person's name.
bool is_data(std::string_view field) { return field.find_first_of("0123456789@/") != kNone; }

bool is_name(std::string_view field) {
  return !field.empty() && field.size() <= kLongestColumnName && !is_data(field);
}

// A column may be called "line 2" or "km/h", but is no number, address or piece of code.
bool is_no_name(std::string_view field) {
  return is_decimal(field) || field.find_first_of("@:={") != kNone;
}

bool is_usual_name(std::string_view field) {
  const std::string word = lower_case(field.substr(field.find_last_of(" _-") + 1));
  return is_name(field) && (field.ends_with("Id") || field.ends_with("ID") ||
                            std::count(std::begin(kColumnWords), std::end(kColumnWords), word) > 0);
}

// Whether the first line is a header. Words above data are; in a table, so is a usual name.
bool starts_with_header(Lines lines, char delimiter) {
  const Fields header = fields_of(lines.front(), delimiter);
  std::vector<Fields> rows;
  for (const std::string_view line : lines.subspan(1)) {
    Fields row = fields_of(line, delimiter);
    if (row.size() == header.size()) rows.push_back(std::move(row));
  }
  // A few lines of a table may be totals or notes.
  if (2 * rows.size() <= lines.size() - 1) return false;
  const auto is_column_of = [&](size_t column, bool (*kind)(std::string_view)) {
    return std::all_of(rows.begin(), rows.end(),
                       [&](const Fields& row) { return kind(row[column]); });
  };
  if (header.size() == 1) {
    return (is_usual_name(header[0]) && is_column_of(0, is_data)) ||
           (is_name(header[0]) && rows.size() > 2 && is_column_of(0, is_decimal));
  }
  if (std::any_of(header.begin(), header.end(), is_no_name)) return false;
  for (size_t column = 0; column < header.size(); ++column) {
    const auto repeats_name = [&](const Fields& row) { return row[column] == header[column]; };
    if (std::any_of(rows.begin(), rows.end(), repeats_name)) continue;
    if (is_usual_name(header[column])) return true;
    if (is_name(header[column]) && is_column_of(column, is_data)) return true;
  }
  return false;
}

std::optional<std::string> table_with_header(Lines lines) {
  for (const char delimiter : {',', ';', '\t', '|'}) {
    const auto has_fields = [=](std::string_view line) {
      const Fields fields = fields_of(line, delimiter);
      return fields.size() > 1 &&
             std::count(fields.begin(), fields.end(), ""sv) + 1 < std::ssize(fields);
    };
    const size_t titles = std::find_if(lines.begin(), lines.end(), has_fields) - lines.begin();
    if (titles > kMostTitleLines || titles == lines.size()) continue;
    if (!starts_with_header(lines.subspan(titles), delimiter)) continue;
    return fmt::format(
        "looks like a CSV table with the header {}: keep only the column of keys, without its "
        "header",
        show_key(lines[titles]));
  }
  for (size_t titles = 0; titles <= kMostTitleLines && titles < lines.size(); ++titles) {
    if (starts_with_header(lines.subspan(titles), '\n')) {
      return fmt::format("looks like a CSV column with the header {}: remove that line",
                         show_key(lines[titles]));
    }
    if (is_data(lines[titles]) && lines[titles].find(' ') == kNone) break;  // a key, and no title
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> foreign_format(std::string_view bytes) {
  for (const auto& [signature, cause] : kSignatures) {
    if (bytes.starts_with(signature)) return cause;
  }
  return std::nullopt;
}

std::optional<std::string> likely_misreading(Lines as_typed, size_t key_size) {
  if (as_typed.empty()) return std::nullopt;
  std::vector<std::string_view> lines;
  for (const std::string_view line : as_typed) lines.push_back(trimmed(line));

  if (auto cause = spoilt_header(lines)) return cause;
  if (auto cause = table_with_header(lines)) return cause;
  if (all(lines, is_quoted)) return "has every line in quotes: remove them";
  if (lines.size() > 1 && all(as_typed, ends_in_space)) {
    return "has a space or a tab at the end of every line: remove them";
  }
  if (lines[0] == "[" ||
      (lines[0].starts_with('[') && lines[0].ends_with(lines.size() == 1 ? ']' : ','))) {
    return "looks like a JSON array: write one key a line";
  }
  if (key_size != 0 && key_size <= kWidestInteger && all(lines, is_decimal)) {
    return fmt::format(
        "holds numbers, and the target takes keys of {}: if they are integers, make #int the first "
        "line",
        counted(key_size, "byte"));
  }
  return std::nullopt;
}

}  // namespace wilt
