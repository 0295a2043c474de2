#include "wilt/reports/size.h"

#include "wilt/base/text.h"
#include "wilt/core/sizing.h"

namespace wilt {
namespace {

// With one or two probes, the lowest rates cost thousands of bits a key.
std::string cell(const std::string& text, unsigned probes) {
  const int width = probes == 1 ? 10 : probes == 2 ? 7 : 5;
  return fmt::format(" {:>{}}", text, width);
}

}  // namespace

std::string to_text(const FilterSize& size) {
  const std::string text =
      fmt::format("{} at {}: {:.2f} bits a key, {} hashes", name_of(size.design),
                  percent(size.rate), size.bits_per_key, size.probes);
  if (!size.shape) return text + '\n';
  return fmt::format("{}; {} keys take {} bytes, for a computed rate of {}\n", text,
                     grouped(size.shape->capacity), grouped(size.shape->bytes()),
                     percent(expected_rate(*size.shape)));
}

std::string to_text(const SizeTable& table) {
  std::string text =
      fmt::format("Bits a key for {}, by rate and number of hashes\nrate ", name_of(table.design));
  for (const unsigned probes : table.probes) text += cell(std::to_string(probes), probes);
  for (size_t row = 0; row < table.rows.size(); ++row) {
    text += fmt::format("\n2^-{:<2}", row + 1);
    for (size_t column = 0; column < table.probes.size(); ++column) {
      const std::optional<FilterSize>& size = table.rows[row][column];
      text += cell(size ? fmt::format("{:.1f}", size->bits_per_key) : "-", table.probes[column]);
    }
  }
  return text + '\n';
}

}  // namespace wilt
