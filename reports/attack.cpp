#include "wilt/reports/attack.h"

#include <algorithm>
#include <cmath>

#include "wilt/base/text.h"
#include "wilt/reports/colour.h"

namespace wilt {
namespace {

std::string describe(Layout layout) {
  const std::string array = layout.block_bits == 0
                                ? fmt::format("{} bits and no blocks", grouped(layout.bits))
                                : fmt::format("{} blocks of {} bits", grouped(layout.blocks()),
                                              grouped(layout.block_bits));
  return fmt::format("The filter has {}, and {} probes.", array, layout.probes);
}

std::vector<std::string> describe_damage(const Attack& attack, const Damage& damage,
                                         Setting setting) {
  std::vector<std::string> lines;
  if (damage.plan.jam) lines.push_back(describe(*damage.plan.jam));
  if (const std::optional<double> rate = one_percent_rate(damage, setting)) {
    lines.push_back(fmt::format("If only 1% of the keys are hostile, {} becomes {}.",
                                percent(damage.honest.rate()), percent(*rate)));
  }
  lines.push_back(verdict(attack, damage));
  return lines;
}

struct RateBar {
  std::string label;
  double rate;
  bool hurt;
};

std::vector<RateBar> rows_of(const Damage& damage) {
  const auto row = [&](const char* label, HitCount sample) {
    return RateBar{label, sample.rate(), hurts(sample, damage.baseline)};
  };
  // A filter that the control hurts may have no seed at all.
  const bool has_secret = !hurts(damage.control, damage.baseline);
  std::vector<RateBar> rows = {
      {"no attack", damage.honest.rate(), false},
      row(has_secret ? "attacked, seed known" : "attacked", damage.attacked),
      row(has_secret ? "attacked, seed secret" : "attacked, any instance", damage.control)};
  if (damage.plan.ceiling) rows.push_back({"ceiling", *damage.plan.ceiling, true});
  return rows;
}

}  // namespace

std::string title_of(const AttackReport& report) {
  const std::string keys = counted(report.setting.capacity, "key");
  std::string size =
      report.has_own_rate && !report.options.empty() ? keys : describe(report.setting);
  if (report.bits_per_key) size = fmt::format("{} at {} bits each", keys, *report.bits_per_key);
  return fmt::format("{} on {}, {}", report.attack->name,
                     printable(with_options(report.target, report.options)), size);
}

std::vector<std::string> describe_search(const Attack& attack, const Damage& damage) {
  const Plan& plan = damage.plan;
  std::vector<std::string> lines;
  if (damage.layout) lines.push_back(describe(*damage.layout));
  lines.push_back(fmt::format("Chose {} keys by {}, in {:.2f} s of processor time.",
                              grouped(attack.count(plan)), describe(plan.method), damage.seconds));
  const KeyList chosen = attack.chosen(plan);
  if (!chosen.empty()) lines.push_back(fmt::format("The first is {}.", show_key(chosen[0])));
  if (plan.least_keys) {
    lines.push_back(fmt::format("No flood could take fewer than {}.", *plan.least_keys));
  }
  lines.insert(lines.end(), plan.notes.begin(), plan.notes.end());
  return lines;
}

std::string describe(const Jam& jam) {
  const std::string held =
      fmt::format("{}, {} of its capacity", counted(jam.stored, "key"), percent(jam.load));
  const std::string what = jam.refused ? "refuses a key while it holds"
                           : jam.built ? "grows while it holds"
                                       : "cannot be built from";
  if (jam.bytes == 0) return fmt::format("The filter {} {}.", what, held);
  return fmt::format("The filter {} {}. It takes {} bytes, and {} when half full of ordinary keys.",
                     what, held, grouped(jam.bytes), grouped(jam.usual_bytes));
}

std::string hostile_share(uint64_t hostile_keys, uint64_t capacity) {
  if (hostile_keys == 0) return "no key";
  if (hostile_keys == capacity) return "every key";
  return percent(1.0 * hostile_keys / capacity) + " of the keys";
}

std::string heading_of(const Attack& attack) {
  return (attack.harm == nullptr ? "The rate on " : "How many ") + attack.measured_on;
}

std::string verdict(const Attack& attack, const Damage& damage) {
  if (!hurts(damage.attacked, damage.baseline)) {
    return "This attempt did no clear damage. That is not evidence that the filter is safe.";
  }
  if (!hurts(damage.control, damage.baseline) && !attack.diagnosis.needs_more_than_a_secret) {
    return "The attack needs the seed: this is what a leak would cost. Keep the seed secret.";
  }
  return attack.diagnosis.advice;
}

std::string to_text(const AttackReport& report, bool colour) {
  const Attack& attack = *report.attack;
  const Damage& damage = report.damage;
  std::string text = styled(title_of(report), kBold, colour) + '\n';
  for (const std::string& line : describe_search(attack, damage)) text += line + '\n';
  text += fmt::format("\n{}\n", heading_of(attack));
  for (const RateBar& row : rows_of(damage)) {
    text += rate_row(row.label, row.rate, row.hurt, colour) + '\n';
  }
  if (damage.whole_filter) {
    text += rate_row("whole filter, attacked", damage.whole_filter->rate(),
                     hurts(*damage.whole_filter, damage.baseline), colour) +
            '\n';
  }
  if (!damage.variations.empty()) text += "\nThe same attack, with the filter\n";
  for (const Variation& variation : damage.variations) {
    text += rate_row(variation.label, variation.attacked.rate(), variation.hurt, colour) + '\n';
  }
  const Figures& figures = damage.figures;
  if (!figures.budgets.empty()) text += "\nDamage against budget\n";
  for (size_t i = 1; i < figures.budgets.size(); ++i) {
    const bool hurt = figures.damage[i] > kMargin * damage.baseline;
    text +=
        rate_row(grouped(figures.budgets[i]) + " chosen", figures.damage[i], hurt, colour) + '\n';
  }
  if (!report.wasted_reads.empty()) {
    text += "\nReads wasted for each 1,000 lookups of absent keys, by the store's own count\n";
  }
  for (const WastedReads& reads : report.wasted_reads) {
    text += fmt::format("  {:<27}{:>9.1f}\n",
                        hostile_share(reads.hostile_keys, report.setting.capacity) + " hostile",
                        reads.per_thousand);
  }
  if (!damage.assumptions.empty()) text += "\nThe attacker had to know\n";
  for (const std::string& line : damage.assumptions) text += "  " + line + '\n';
  text += '\n';
  for (const std::string& line : describe_damage(attack, damage, report.setting))
    text += line + '\n';
  return text + fmt::format("filter seed {}, run seed {}\n", report.seed.to_hex(), report.run_seed);
}

std::optional<double> one_percent_rate(const Damage& damage, Setting setting) {
  const std::vector<double>& budgets = damage.figures.budgets;
  const auto found = std::find(budgets.begin(), budgets.end(), setting.capacity / 100);
  if (found == budgets.end() || *found == 0) return std::nullopt;
  return damage.figures.damage[found - budgets.begin()];
}

std::string rate_row(std::string_view label, double rate, bool hurt, bool colour) {
  constexpr const char* kEighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  constexpr int kColumns = 38;
  const auto eighths = static_cast<int>(std::ceil(rate * kColumns * 8));
  std::string bar = eighths == 0 ? "" : "  ";
  for (int i = 0; i < eighths / 8; ++i) bar += "█";
  bar += kEighths[eighths % 8];
  return fmt::format("  {:<27}{:>9}{}", label, percent(rate),
                     styled(bar, hurt ? kRed : kGreen, colour));
}

}  // namespace wilt
