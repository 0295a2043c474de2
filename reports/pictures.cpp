#include "wilt/reports/pictures.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "wilt/base/text.h"
#include "wilt/reports/page.h"
#include "wilt/reports/plot.h"

namespace wilt {
namespace {

constexpr size_t kMostCells = 2500, kHistogramBins = 64;
constexpr size_t kLeastColumns = 8;  // so that a few blocks do not fill the page
constexpr double kPlotWidth = 400;   // two fit a laptop, and one a phone

// From empty to nearly full. A saturated block has a colour of its own.
constexpr const char* kShades[] = {"#f7fbff", "#e3eef8", "#cfe1f2", "#b5d4e9", "#93c3df", "#6daed5",
                                   "#4b97c9", "#2f7ebc", "#1864aa", "#0a4a90", "#d7301f"};
constexpr size_t kSaturated = std::size(kShades) - 1;

size_t shade_of(uint64_t fill, uint64_t width) {
  return std::min(kSaturated * fill / width, kSaturated);
}

size_t full_blocks(const std::vector<uint32_t>& fills, uint64_t width) {
  return std::count(fills.begin(), fills.end(), width);
}

// Where blocks are too many, a cell shows one block of its group: the fullest if under one group
// in a hundred has a saturated block, so that a lone flood is seen, and otherwise the first, so
// that the shares stay true.
std::vector<uint32_t> sampled(const std::vector<uint32_t>& fills, uint64_t width) {
  const size_t group = (fills.size() + kMostCells - 1) / kMostCells;
  const bool rare = 100 * full_blocks(fills, width) < fills.size() / group;
  std::vector<uint32_t> cells;
  for (size_t start = 0; start < fills.size(); start += group) {
    const auto first = fills.begin() + start, last = first + std::min(group, fills.size() - start);
    cells.push_back(rare && std::find(first, last, width) != last ? width : *first);
  }
  return cells;
}

std::string path(const char* colour, const std::string& outline) {
  return outline.empty() ? "" : fmt::format("<path fill='{}' d='{}'/>", colour, outline);
}

std::string figure(std::string_view title, size_t cells, size_t columns, const std::string& paths,
                   std::string_view heading, std::string_view caption) {
  return fmt::format(
      "<figure><svg viewBox='0 0 {} {}' role='img'>{}{}</svg>\n"
      "<figcaption>{}{}</figcaption></figure>\n",
      columns, (cells + columns - 1) / columns, tag("title", title), paths, tag("b", heading),
      escape_markup(caption));
}

std::string heat_map(const std::vector<uint32_t>& fills, uint64_t width, const char* heading) {
  const size_t full = full_blocks(fills, width);
  return block_map(sampled(fills, width), width, heading,
                   fmt::format("{} of {} full.{}", full == 0 ? "None" : grouped(full),
                               counted(fills.size(), "block"),
                               fills.size() > kMostCells ? " A sample is shown." : ""));
}

Curve histogram(std::string name, Curve::Style style, const std::vector<double>& share_of_fill) {
  const size_t block_bits = share_of_fill.size() - 1;
  const size_t bin = std::max<size_t>(1, block_bits / kHistogramBins), bins = block_bits / bin + 1;
  Curve curve{std::move(name), {}, std::vector<double>(bins), style};
  for (size_t i = 0; i < bins; ++i) curve.x.push_back(i * bin + (bin - 1) / 2.0);
  for (size_t fill = 0; fill <= block_bits; ++fill) curve.y[fill / bin] += share_of_fill[fill];
  return curve;
}

std::vector<double> shares_of(const std::vector<uint32_t>& fills, uint64_t block_bits) {
  std::vector<double> shares(block_bits + 1);
  for (const uint32_t fill : fills) shares.at(fill) += 1.0 / fills.size();
  return shares;
}

}  // namespace

std::string block_map(const std::vector<uint32_t>& fills, uint64_t block_bits,
                      std::string_view heading, std::string_view caption) {
  const size_t columns = std::max<size_t>(kLeastColumns, std::ceil(std::sqrt(fills.size())));
  std::string outlines[std::size(kShades)];
  for (size_t cell = 0; cell < fills.size(); ++cell) {
    outlines[shade_of(fills[cell], block_bits)] +=
        fmt::format("M{} {}h1v1h-1z", cell % columns, cell / columns);
  }
  std::string paths;
  for (size_t shade = 0; shade < std::size(kShades); ++shade) {
    paths += path(kShades[shade], outlines[shade]);
  }
  return figure("Bits set in each block", fills.size(), columns,
                "<g shape-rendering='crispEdges'>" + paths + "</g>", heading, caption);
}

std::string shade_legend() {
  std::string html = "<p class='legend'>Bits set in a block: none ";
  for (const char* shade : kShades) html += fmt::format("<i style='background: {}'></i>", shade);
  return html + " all</p>\n";
}

std::string grid_of_marks(const std::vector<bool>& marks, size_t columns, bool bad,
                          std::string_view heading, std::string_view caption) {
  std::string marked, plain;
  for (size_t cell = 0; cell < marks.size(); ++cell) {
    (marks[cell] ? marked : plain) +=
        fmt::format("M{} {}h.8v.8h-.8z", cell % columns, cell / columns);
  }
  return figure(heading, marks.size(), columns,
                path("#e4e4e4", plain) + path(bad ? kShades[kSaturated] : "#2f7ebc", marked),
                heading, caption);
}

std::string heat_maps(const Figures& figures) {
  if (figures.honest_fills.empty() || figures.chosen_fills.empty() || figures.block_bits == 0)
    return "";
  return shade_legend() +
         side_by_side(heat_map(figures.honest_fills, figures.block_bits, "Ordinary keys") +
                      heat_map(figures.chosen_fills, figures.block_bits, "Chosen keys"));
}

std::string fill_histogram(const Figures& figures) {
  const uint64_t width = figures.block_bits;
  const bool has_attack = !figures.chosen_fills.empty();
  if (figures.honest_fills.empty() || (figures.ideal_fills.empty() && !has_attack)) return "";
  std::vector<Curve> curves = {
      histogram("ordinary keys", Curve::bars, shares_of(figures.honest_fills, width))};
  if (has_attack) {
    curves.push_back(
        histogram(fmt::format("chosen keys: {} full",
                              counted(full_blocks(figures.chosen_fills, width), "block")),
                  Curve::bars, shares_of(figures.chosen_fills, width)));
  }
  if (!figures.ideal_fills.empty()) {
    curves.push_back(histogram("an ideal hash", Curve::dashed, figures.ideal_fills));
  }
  return to_svg({has_attack ? "Block load" : "Block load on ordinary keys",
                 {fmt::format("bits set in a block of {}", width)},
                 {"share of blocks", false, true},
                 curves,
                 kPlotWidth});
}

std::string damage_plot(const Figures& figures) {
  if (figures.budgets.empty()) return "";
  return to_svg({"Damage against budget",
                 {"chosen keys"},
                 {"false-positive rate", false, true},
                 {{"measured on a live filter", figures.budgets, figures.damage}},
                 kPlotWidth});
}

}  // namespace wilt
