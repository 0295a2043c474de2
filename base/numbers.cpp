#include "wilt/base/numbers.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <optional>

#include "wilt/base/error.h"
#include "wilt/base/text.h"

namespace wilt {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr double kLargestExactCount = 0x1p53;  // of those that a double holds

// Each stands for an exponent, so that 0.1% is rounded exactly as 0.001 is.
constexpr std::pair<char, const char*> kSuffixes[] = {
    {'%', "e-2"}, {'k', "e3"}, {'K', "e3"}, {'M', "e6"}, {'G', "e9"}};

template <class Number>
std::optional<Number> read(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of(kDigits) == std::string_view::npos;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char c : text) {
    if (c == separator) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

// As 1,000 and 262,144 are by commas, but not 0,001 or 1,5.
bool is_grouped(std::string_view text, char separator) {
  const std::vector<std::string> groups = split(text, separator);
  return groups.size() > 1 && is_digits(groups[0]) && groups[0].size() <= 3 &&
         groups[0][0] != '0' && std::all_of(groups.begin() + 1, groups.end(), [](const auto& g) {
           return is_digits(g) && g.size() == 3;
         });
}

std::string without(std::string text, char c) {
  std::erase(text, c);
  return text;
}

// The same number, without grouping and with its suffix as an exponent.
std::string plain_form(std::string text) {
  if (text.ends_with('m') && read<double>(text.substr(0, text.size() - 1))) {
    throw Error(
        "m could mean millions, thousandths or minutes: write M for millions, or the digits");
  }
  const size_t whole = std::min(text.size(), text.find_first_not_of("0123456789,_' "));
  for (const char separator : {',', '_', '\'', ' '}) {
    if (!is_grouped(text.substr(0, whole), separator)) continue;
    text.replace(0, whole, without(text.substr(0, whole), separator));
    break;
  }
  if (text.find(',') != std::string::npos) {
    throw Error("give one number, with a point before decimals and commas only between thousands");
  }
  for (const auto& [suffix, exponent] : kSuffixes) {
    if (text.ends_with(suffix)) return text.substr(0, text.size() - 1) + exponent;
  }
  return text;
}

std::optional<double> value_of(const std::string& text) {
  if (!text.starts_with("2^")) return read<double>(plain_form(text));
  const std::optional<int> power = read<int>(text.substr(2));
  return power ? std::optional(std::ldexp(1, *power)) : std::nullopt;
}

Error ambiguous_point(const std::string& text) {
  return Error(
      fmt::format("a point can group digits or start decimals: write {} for the first, "
                  "and leave out any last zeros for the second",
                  without(text, '.')));
}

double within(std::optional<double> number, double least, double most) {
  if (number && *number >= least && *number <= most) return *number;
  throw Error(fmt::format("give a number from {} to {}", least, most));
}

bool has_leading_zero(const std::string& item) {
  return item.size() > 1 && item[0] == '0' && is_digits(item.substr(1, 1));
}

bool is_power_of_two(const std::string& item) {
  return std::has_single_bit(read<uint64_t>(item).value_or(0));
}

}  // namespace

uint64_t parse_count(const std::string& text, uint64_t least, uint64_t most) {
  if (is_grouped(text, '.')) {
    throw Error(fmt::format("a point is ambiguous here: write {} or {}", without(text, '.'),
                            split(text, '.').front()));
  }
  std::optional<uint64_t> count = read<uint64_t>(plain_form(text));
  if (!count && !text.ends_with('%')) {
    const double value = value_of(text).value_or(-1);
    if (value >= 0 && value <= kLargestExactCount && value == std::floor(value)) count = value;
  }
  if (count && *count >= least && *count <= most) return *count;
  throw Error(fmt::format("give a whole number from {} to {}", grouped(least), grouped(most)));
}

// Nobody pads decimals with zeros, so 1.500 may well be 1,500; but 9.593 is what it seems.
double parse_number(const std::string& text, double least, double most) {
  if (is_grouped(text, '.') && text.ends_with('0') && read<double>(without(text, '.')) <= most) {
    throw ambiguous_point(text);
  }
  return within(text.ends_with('%') ? std::nullopt : value_of(text), least, most);
}

double parse_fraction(const std::string& text, double least, double most) {
  return within(value_of(text), least, most);
}

double parse_rate(const std::string& text) {
  const std::optional<double> rate = value_of(text);
  if (rate && *rate > 0 && *rate < 1) return *rate;
  throw Error("a rate is a fraction above 0 and below 1, such as 0.01 or 1%");
}

std::vector<std::string> split_numbers(const std::string& text, uint64_t most) {
  std::vector<std::string> items = split(text, ',');
  // Nobody writes 000 or 024 as an item of a list.
  if (std::any_of(items.begin(), items.end(), has_leading_zero)) {
    if (items.size() == 1 || is_grouped(text, ',')) return {text};
    throw Error("commas cannot both group digits and part a list: write 1k,10k or 1000,10000");
  }
  const bool may_be_grouped = is_grouped(text, ',') && read<uint64_t>(items[0] + items[1]) <= most;
  if (may_be_grouped && !std::all_of(items.begin(), items.end(), is_power_of_two)) {
    throw Error(
        fmt::format("this could be one number or a list: write {} for the first, and "
                    "repeat the option for the second",
                    without(text, ',')));
  }
  return items;
}

}  // namespace wilt
