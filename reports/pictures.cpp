#include "wilt/reports/pictures.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "wilt/base/text.h"
#include "wilt/reports/plot.h"

namespace wilt {
namespace {

constexpr size_t kMostCells = 2500, kHistogramBins = 64;
constexpr double kSide = 300, kTop = 30;  // of a heat map, in pixels

// From empty to nearly full. A saturated block has a colour of its own.
constexpr const char* kShades[] = {"#f7fbff", "#e3eef8", "#cfe1f2", "#b5d4e9", "#93c3df", "#6daed5",
                                   "#4b97c9", "#2f7ebc", "#1864aa", "#0a4a90", "#d7301f"};
constexpr size_t kSaturated = std::size(kShades) - 1;

size_t shade_of(uint64_t fill, uint64_t width) {
  return std::min(kSaturated * fill / width, kSaturated);
}

// Where blocks are too many, a cell shows one block of its group: the fullest if under one group
// in a hundred has a saturated block, so that a lone flood is seen, and otherwise the first, so
// that the shares stay true.
std::string heat_map(const std::vector<uint32_t>& fills, uint64_t width, double left,
                     const char* title) {
  const size_t group = (fills.size() + kMostCells - 1) / kMostCells,
               cells = (fills.size() + group - 1) / group;
  const bool rare =
      100 * static_cast<size_t>(std::count(fills.begin(), fills.end(), width)) < cells;
  const auto columns = static_cast<size_t>(std::ceil(std::sqrt(cells)));
  std::string paths[std::size(kShades)];
  for (size_t cell = 0; cell < cells; ++cell) {
    const auto first = fills.begin() + cell * group,
               last = first + std::min(group, fills.size() - cell * group);
    const uint64_t fill = rare && std::find(first, last, width) != last ? width : *first;
    paths[shade_of(fill, width)] += fmt::format("M{} {}h1v1h-1z", cell % columns, cell / columns);
  }
  std::string svg = fmt::format(
      "<text x='{}' y='20' font-size='14' font-weight='bold'>{}</text>"
      "<g transform='translate({} {}) scale({:.4f})' shape-rendering='crispEdges'>",
      left, title, left, kTop, kSide / columns);
  for (size_t shade = 0; shade < std::size(kShades); ++shade) {
    if (!paths[shade].empty())
      svg += fmt::format("<path fill='{}' d='{}'/>", kShades[shade], paths[shade]);
  }
  return svg + "</g>\n";
}

}  // namespace

std::string heat_maps(const Figures& figures) {
  if (figures.honest_fills.empty() || figures.chosen_fills.empty() || figures.block_bits == 0)
    return "";
  const size_t blocks = figures.chosen_fills.size();
  std::string svg =
      "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 660 380' width='660' role='img' "
      "font-family='sans-serif' font-size='12' fill='#222'><title>Bits set in each block</title>"
      "<rect width='660' height='380' fill='#fff'/>\n" +
      heat_map(figures.honest_fills, figures.block_bits, 20, "Ordinary keys") +
      heat_map(figures.chosen_fills, figures.block_bits, 340, "Chosen keys");
  for (size_t shade = 0; shade < std::size(kShades); ++shade) {
    svg += fmt::format("<rect x='{}' y='345' width='14' height='14' fill='{}'/>", 62 + 14 * shade,
                       kShades[shade]);
  }
  return svg + fmt::format(
                   "<text x='20' y='357'>empty</text><text x='222' y='357'>every bit set</text>"
                   "<text x='340' y='357'>{} blocks of {} bits{}</text></svg>\n",
                   grouped(blocks), grouped(figures.block_bits),
                   blocks > kMostCells ? ", sampled" : "");
}

std::string fill_histogram(const Figures& figures) {
  if (figures.honest_fills.empty() || figures.ideal_fills.empty()) return "";
  const size_t bin = std::max<size_t>(1, figures.block_bits / kHistogramBins),
               bins = figures.block_bits / bin + 1;
  Curve seen{"measured", {}, std::vector<double>(bins), Curve::bars};
  Curve ideal{"an ideal hash", {}, std::vector<double>(bins), Curve::dashed};
  for (size_t i = 0; i < bins; ++i) seen.x.push_back(i * bin + (bin - 1) / 2.0);
  ideal.x = seen.x;
  for (const uint32_t fill : figures.honest_fills)
    seen.y.at(fill / bin) += 1.0 / figures.honest_fills.size();
  for (size_t fill = 0; fill < figures.ideal_fills.size(); ++fill)
    ideal.y.at(fill / bin) += figures.ideal_fills[fill];
  return to_svg({"Block load on ordinary keys",
                 {fmt::format("bits set in a block of {}", figures.block_bits)},
                 {"share of blocks", false, true},
                 {seen, ideal}});
}

std::string damage_plot(const Figures& figures) {
  if (figures.budgets.empty()) return "";
  return to_svg({"Damage against budget",
                 {"chosen keys"},
                 {"false-positive rate", false, true},
                 {{"measured on a live filter", figures.budgets, figures.damage}}});
}

}  // namespace wilt
