// The page of `wilt attack`: the result, the map, the assumptions, and what to change.
#include "wilt/reports/attack_page.h"

#include "wilt/checking/statistics/ideal_filter.h"
#include "wilt/reports/attack.h"
#include "wilt/reports/page.h"
#include "wilt/reports/pictures.h"

namespace wilt {
namespace {

bool did_damage(const Damage& damage) { return hurts(damage.attacked, damage.baseline); }

bool needs_leaked_seed(const Damage& damage) {
  return did_damage(damage) && !hurts(damage.control, damage.baseline);
}

std::string result(const AttackReport& report) {
  const Damage& damage = report.damage;
  const auto card = [&](const char* label, HitCount sample, const std::string& note) {
    return Bar{label, percent(sample.rate()), sample.rate(), hurts(sample, damage.baseline), note};
  };
  const std::string chosen = counted(report.attack->count(damage.plan), "chosen key");
  std::vector<Bar> bars = {
      card("Before", damage.honest, "with ordinary keys"),
      card("After", damage.attacked,
           "with " + chosen + (needs_leaked_seed(damage) ? ", if the seed leaks" : ""))};
  if (report.attack->diagnosis.needs_more_than_a_secret) {
    bars.push_back(card("With the remedy", damage.honest, "if only stored keys are removed"));
  } else if (needs_leaked_seed(damage)) {
    bars.push_back(card("With the remedy", damage.control, "the same keys, with the seed secret"));
  } else if (report.with_keyed_tag) {
    bars.push_back(
        card("With the remedy", *report.with_keyed_tag, "the same keys, with a keyed tag"));
  }
  const Attack& attack = *report.attack;
  return lead(attack.harm != nullptr
                  ? heading_of(attack) + ':'
                  : "How often the filter wrongly says yes, on " + attack.measured_on + ':') +
         cards(bars) + (damage.plan.jam ? lead(describe(*damage.plan.jam)) : "") +
         (did_damage(damage) ? "" : lead(verdict(attack, damage)));
}

// With the fills that an ideal hash would give.
std::string inside(const AttackReport& report) {
  Figures figures = report.damage.figures;
  const std::optional<Layout>& layout = report.damage.layout;
  if (!layout || figures.honest_fills.empty()) return "";
  if (layout->block_bits == 0) {
    return tag("p", "This filter has no blocks, so each square is a stretch of its bits.") +
           heat_maps(figures);
  }
  const double load = static_cast<double>(report.setting.capacity) / layout->blocks();
  figures.ideal_fills = fill_distribution(figures.block_bits, load, layout->probes);
  return tag("p",
             "Each square is a block: the part of the filter in which a key sets its bits. A full "
             "block says yes to every key that lands in it.") +
         heat_maps(figures) + side_by_side(fill_histogram(figures));
}

std::string damage_by_share(const AttackReport& report) {
  const Damage& damage = report.damage;
  std::string html;
  if (const std::optional<double> rate = one_percent_rate(damage, report.setting)) {
    html += tag("p", fmt::format("If only 1% of the keys are hostile, {} becomes {}.",
                                 percent(damage.honest.rate()), percent(*rate)));
  }
  if (damage.whole_filter) {
    html += tag("p", fmt::format("These keys take the rate of the whole filter to {}.",
                                 percent(damage.whole_filter->rate())));
  }
  return html + wasted_reads_bars(report.wasted_reads, damage, report.setting.capacity) +
         side_by_side(damage_plot(damage.figures));
}

std::string assumptions(const AttackReport& report) {
  const Damage& damage = report.damage;
  std::vector<Bar> bars;
  bars.reserve(damage.variations.size());
  for (const auto& [name, label, sample, hurt] : damage.variations) {
    bars.push_back({label, percent(sample.rate()), sample.rate(), hurt});
  }
  return (damage.assumptions.empty() ? "" : tag("p", "The attacker had to know:")) +
         bullets(damage.assumptions) +
         (bars.empty() ? "" : tag("p", "The same keys give this if the filter is:")) +
         bar_list(bars) + tag("p", "How the keys were chosen:") +
         bullets(describe_search(*report.attack, damage));
}

std::vector<std::string> advice(const AttackReport& report) {
  if (!did_damage(report.damage)) return {};
  std::vector<std::string> lines = {verdict(*report.attack, report.damage)};
  if (!report.with_keyed_tag || report.attack->diagnosis.needs_more_than_a_secret) return lines;
  for (const std::string& line : keyed_tag_advice()) lines.push_back(line);
  return lines;
}

}  // namespace

std::string wasted_reads_bars(const std::vector<WastedReads>& reads, const Damage& damage,
                              uint64_t capacity) {
  if (reads.empty()) return "";
  std::vector<Bar> bars;
  bars.reserve(reads.size());
  for (const WastedReads& one : reads) {
    const bool hurt = did_damage(damage) && one.per_thousand > kMargin * reads.front().per_thousand;
    bars.push_back({hostile_share(one.hostile_keys, capacity) + " hostile",
                    fmt::format("{:.1f}", one.per_thousand), one.per_thousand / 1000, hurt});
  }
  return tag("p", "Reads wasted for each 1,000 lookups of absent keys, by the store's own count:") +
         bar_list(bars);
}

std::vector<std::string> keyed_tag_advice() {
  return {
      "Store and look up each key followed by a keyed tag: its SipHash under a secret. "
      "wilt::with_tag "
      "makes that in 10 more bytes, and keeps the keys' order. If keys must be of one size, store "
      "the tag alone.",
      "A filter of key prefixes does not see the tag, and stays exposed.",
      "Keep the secret from whoever chooses keys, and for as long as the data. Keys that are "
      "already stored must be written again."};
}

std::string to_html(const AttackReport& report) {
  return page(title_of(report), result(report) + part("Inside the filter", inside(report)) +
                                    part("How many keys it takes", damage_by_share(report)) +
                                    part("What this assumes", assumptions(report)) +
                                    part("What to change", bullets(advice(report))) +
                                    part("To repeat it", tag("pre", shell_command(report.replay))));
}

}  // namespace wilt
