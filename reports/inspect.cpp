#include "wilt/reports/inspect.h"

#include <algorithm>
#include <cmath>

#include "wilt/base/text.h"
#include "wilt/reports/colour.h"
#include "wilt/reports/page.h"
#include "wilt/reports/pictures.h"

namespace wilt {
namespace {

using Filters = std::vector<const InspectedFilter*>;

const char* state_of(const Inspection& inspection, const InspectedFilter& filter) {
  if (filter.flooded) return "flooded";
  if (filter.steered) return "steered";
  if (inspection.is_above_rate(filter)) return "over rate";
  return filter.overfilled ? "overfilled" : "ok";
}

std::string keys_of(const InspectedFilter& filter) { return grouped(std::llround(filter.keys)); }

std::string describe(const BlockMap& map) {
  const std::string cells =
      map.blocks_per_cell == 1
          ? ""
          : fmt::format(" A cell shows the {} of {}.", map.shows_fullest ? "fullest" : "first",
                        grouped(map.blocks_per_cell));
  return fmt::format("{} of {} bits, {} of them full.{}", counted(map.blocks, "block"),
                     grouped(map.block_bits),
                     map.full_blocks == 0 ? "none" : grouped(map.full_blocks), cells);
}

std::vector<std::string> advice(const Inspection& inspection) {
  const Filters filters = inspection.filters();
  const auto any = [&](auto test) { return std::any_of(filters.begin(), filters.end(), test); };
  std::vector<std::string> lines;
  if (any([](auto filter) { return filter->shows_chosen_keys(); })) {
    lines.emplace_back("Chance does not explain this: find out who chose the keys of those files.");
    lines.emplace_back(
        "Add a keyed tag to each key, or change a leaked seed, and write them again.");
    lines.emplace_back("A filter of key prefixes does not see such a tag, and stays exposed.");
  }
  if (any([&](auto filter) {
        return !filter->shows_chosen_keys() &&
               (filter->overfilled || inspection.is_above_rate(*filter));
      })) {
    lines.emplace_back(
        "A filter that is overfilled, or only over the rate, needs more bits a key.");
  }
  return lines;
}

// The flagged filters with blocks, and then the others.
Filters with_maps(const Inspection& inspection, size_t most) {
  Filters filters = inspection.flagged();
  for (const InspectedFilter* filter : inspection.filters()) {
    if (!inspection.is_flagged(*filter)) filters.push_back(filter);
  }
  std::erase_if(filters, [](auto filter) { return filter->map.cells.empty(); });
  filters.resize(std::min(filters.size(), most));
  return filters;
}

BlockMap coarser(BlockMap map, size_t most_cells) {
  const size_t group = (map.cells.size() + most_cells - 1) / most_cells;
  std::vector<uint32_t> cells((map.cells.size() + group - 1) / group);
  for (size_t i = 0; i < map.cells.size(); ++i) {
    if (map.shows_fullest || i % group == 0)
      cells[i / group] = std::max(cells[i / group], map.cells[i]);
  }
  map.cells = std::move(cells);
  map.blocks_per_cell *= group;
  return map;
}

std::string text_map(const InspectedFilter& filter, bool colour) {
  constexpr size_t kColumns = 64, kRows = 4;
  constexpr const char* kQuarters[] = {"·", "░", "▒", "▓"};
  const BlockMap map = coarser(filter.map, kColumns * kRows);
  std::string text = '\n' + styled(printable(filter.name), kBold, colour);
  for (size_t i = 0; i < map.cells.size(); ++i) {
    if (i % kColumns == 0) text += "\n  ";
    text += map.cells[i] >= map.block_bits
                ? styled("█", kRed, colour)
                : kQuarters[std::size(kQuarters) * map.cells[i] / map.block_bits];
  }
  return fmt::format("{}\n  {}\n  Bits set: · under 25%  ░ under 50%  ▒ under 75%  ▓ more  █ all\n",
                     text, describe(map));
}

}  // namespace

Verdict verdict_of(const Inspection& inspection) {
  if (!inspection.flagged().empty()) return Verdict::fail;
  return inspection.is_complete() ? Verdict::pass : Verdict::incomplete;
}

std::string conclusion(const Inspection& inspection) {
  const Filters filters = inspection.filters();
  if (filters.empty()) return "There is no filter to judge.";
  size_t chosen = 0, over = 0;
  double highest = 0;
  for (const InspectedFilter* filter : filters) {
    chosen += filter->shows_chosen_keys() ? 1 : 0;
    over += inspection.is_above_rate(*filter) ? 1 : 0;
    highest = std::max(highest, filter->rate);
  }
  const std::string all = counted(filters.size(), "filter");
  std::string text = chosen == 0
                         ? fmt::format("No sign of chosen keys in {}.", all)
                         : fmt::format("Signs of chosen keys in {} of {}.", grouped(chosen), all);
  text += fmt::format(" The {}rate is {}", filters.size() > 1 ? "highest " : "", percent(highest));
  if (over != 0) {
    text +=
        fmt::format(", with {} above {}", counted(over, "filter"), percent(*inspection.most_rate));
  }
  const size_t unread = inspection.unread().size();
  return text +
         (unread == 0 ? "." : fmt::format(". {} could not be read.", counted(unread, "file")));
}

std::vector<std::string> gaps_in(const Inspection& inspection) {
  std::vector<std::string> gaps;
  for (const InspectedFile* file : inspection.unread()) {
    gaps.push_back(fmt::format("cannot inspect {}: {}", file->path, file->error));
  }
  if (!gaps.empty() || inspection.is_complete()) return gaps;
  return {inspection.files.empty()
              ? "found no RocksDB table, Parquet file or filter saved by wilt: check the path"
              : fmt::format("found no filter in {}: RocksDB and Parquet write one only when asked",
                            counted(inspection.files.size(), "file"))};
}

std::string to_text(const Inspection& inspection, bool colour) {
  constexpr size_t kMostMaps = 3;
  std::string text = fmt::format("{:<10} {:>9} {:>13}  {}\n", "", "rate", "keys", "filter");
  for (const InspectedFile& file : inspection.files) {
    if (file.filters.empty() && file.error.empty()) {
      text +=
          styled(fmt::format("{:<34}  {}", "no filter", printable(file.path)), kDim, colour) + '\n';
    }
    for (const InspectedFilter& filter : file.filters) {
      const Style style = inspection.is_flagged(filter) ? kRed
                          : filter.overfilled           ? kYellow
                                                        : kGreen;
      text +=
          fmt::format("{} {:>9} {:>13}  {} ({})\n",
                      styled(fmt::format("{:<10}", state_of(inspection, filter)), style, colour),
                      percent(filter.rate), keys_of(filter), printable(filter.name), filter.kind);
    }
  }
  const bool is_alone = inspection.filters().size() == 1;
  for (const InspectedFilter* filter : with_maps(inspection, kMostMaps)) {
    if (is_alone || inspection.is_flagged(*filter)) text += text_map(*filter, colour);
  }
  text += '\n' + styled(conclusion(inspection), kBold, colour) + '\n';
  for (const std::string& line : advice(inspection)) text += line + '\n';
  return text;
}

std::string to_html(const Inspection& inspection) {
  constexpr size_t kMostMaps = 48;  // of 12 kB each
  std::string maps, rows;
  for (const InspectedFilter* filter : with_maps(inspection, kMostMaps)) {
    maps +=
        block_map(filter->map.cells, filter->map.block_bits,
                  fmt::format("{}, at {}", state_of(inspection, *filter), percent(filter->rate)),
                  fmt::format("{}\n{}", filter->name, describe(filter->map)));
  }
  if (!maps.empty()) {
    maps = tag("p",
               "A filter is cut into blocks, and each key sets a few bits in one of them. Ordinary "
               "keys fill the blocks evenly. A full block says yes to every key.") +
           shade_legend() + side_by_side(maps);
  }
  for (const InspectedFile& file : inspection.files) {
    if (file.filters.empty() && file.error.empty()) {
      rows += "<tr><td class='skipped'>no filter</td><td></td><td></td>" + tag("td", file.path) +
              "</tr>";
    }
    for (const InspectedFilter& filter : file.filters) {
      const char* style = inspection.is_flagged(filter) ? "fail"
                          : filter.overfilled           ? "exposed"
                                                        : "pass";
      rows += fmt::format("<tr><td class='{}'>{}</td>{}{}{}</tr>\n", style,
                          state_of(inspection, filter), tag("td", percent(filter.rate)),
                          tag("td", keys_of(filter)),
                          tag("td", fmt::format("{} ({})", filter.name, filter.kind)));
    }
  }
  if (!rows.empty()) {
    rows = "<table class='filters'><tr><th></th><th>rate</th><th>keys</th><th>filter</th></tr>\n" +
           rows + "</table>\n";
  }
  return page("What the filters show",
              verdict_line(verdict_of(inspection), conclusion(inspection)) +
                  tag("p",
                      "A filter's rate is the share of absent keys that it lets through, each "
                      "of which costs a needless read.") +
                  part("What to change", bullets(advice(inspection))) +
                  part("Not judged", bullets(gaps_in(inspection))) + part("Block maps", maps) +
                  part("Every filter", rows));
}

}  // namespace wilt
