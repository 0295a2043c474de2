// The JSON of the commands other than audit. It shares one file, since the library is slow to
// compile; each function is declared beside its command's other views.
#include <cmath>

#include <nlohmann/json.hpp>

#include "wilt/audit/checks.h"
#include "wilt/core/sizing.h"
#include "wilt/reports/attack.h"
#include "wilt/reports/campaign.h"
#include "wilt/reports/inspect.h"
#include "wilt/reports/lists.h"
#include "wilt/reports/measure.h"
#include "wilt/reports/reports.h"
#include "wilt/reports/size.h"
#include "wilt/targets/builtin/core_target.h"
#include "wilt/targets/libraries/libraries.h"
#include "wilt/targets/zoo/zoo.h"

namespace wilt {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json fields_of(const FilterSize& size) {
  Json json = {{"design", name_of(size.design)},
               {"rate", size.rate},
               {"bits_per_key", size.bits_per_key},
               {"hashes", size.probes}};
  if (size.shape) {
    json.update({{"capacity", size.shape->capacity},
                 {"bytes", size.shape->bytes()},
                 {"computed_rate", expected_rate(*size.shape)}});
  }
  return json;
}

Json fields_of(const Measurement& measured) {
  const Shape& shape = measured.shape;
  return {{"design", name_of(shape.design)},
          {"capacity", shape.capacity},
          {"bits_per_key", shape.bits_per_key()},
          {"block_bits", shape.has_blocks() ? shape.block_bits : 0},
          {"hashes", shape.probes()},
          {"rate", measured.rate},
          {"rate_low", measured.rate_low},
          {"rate_high", measured.rate_high},
          {"computed_rate", expected_rate(shape)},
          {"load_spread", measured.load_spread},
          {"max_load", measured.max_load},
          {"overflow_share", measured.overflow_share},
          {"lines_per_lookup", measured.lines_per_lookup},
          {"filters", measured.filters},
          {"lookups", measured.lookups}};
}

Json fields_of(const FuzzFinding& finding, const Campaign& campaign) {
  return {{"summary", finding.failure.summary},
          {"case", finding.failure.example},
          {"input", finding.input.string()},
          {"replay", replay_command(campaign, finding)},
          {"seconds", finding.seconds}};
}

}  // namespace

std::string to_json(const FilterSize& size) { return dump(fields_of(size)); }

std::string to_json(const SizeTable& table) {
  Json cells = Json::array();
  for (const auto& row : table.rows) {
    for (const std::optional<FilterSize>& size : row) {
      if (size) cells.push_back(fields_of(*size));
    }
  }
  return dump({{"table", cells}});
}

// The fields of a lone measurement also stand at the top.
std::string to_json(const std::vector<Measurement>& results, uint64_t run_seed) {
  Json rows = Json::array();
  for (const Measurement& measured : results) rows.push_back(fields_of(measured));
  Json json = rows.size() == 1 ? rows[0] : Json::object();
  json.update({{"run_seed", run_seed}, {"measurements", rows}});
  return dump(json);
}

std::string to_json(const AttackReport& report) {
  const Attack& attack = *report.attack;
  const Damage& damage = report.damage;
  const Plan& plan = damage.plan;
  Json json = {{"attack", attack.name},
               {"target", printable(report.target)},
               {"capacity", report.setting.capacity},
               {"rate", report.setting.rate},
               {"seed", report.seed.to_hex()},
               {"run_seed", report.run_seed},
               {"rung", name_of(plan.method)},
               {"keys", attack.count(plan)},
               {"cpu_seconds", damage.seconds},
               {"honest_rate", damage.honest.rate()},
               {"attacked_rate", damage.attacked.rate()},
               {"control_rate", damage.control.rate()},
               {"queries", damage.attacked.queries},
               {"summary", verdict(attack, damage)},
               {"notes", plan.notes}};
  json["options"] = report.options;
  for (const WastedReads& reads : report.wasted_reads) {
    json["wasted_reads"].push_back(
        {{"hostile_keys", reads.hostile_keys}, {"per_1000_lookups", reads.per_thousand}});
  }
  if (plan.ceiling) json["ceiling"] = *plan.ceiling;
  json["assumptions"] = damage.assumptions;
  for (const Variation& variation : damage.variations) {
    json[variation.name + "_rate"] = variation.attacked.rate();
  }
  if (damage.whole_filter) json["whole_filter_rate"] = damage.whole_filter->rate();
  if (const std::optional<Jam>& jam = plan.jam) {
    json.update({{"effect", jam->refused ? "refusal"
                            : jam->built ? "growth"
                                         : "failed-build"},
                 {"load", jam->load},
                 {"bytes", jam->bytes},
                 {"usual_bytes", jam->usual_bytes}});
  }
  if (plan.least_keys) json["least_keys"] = *plan.least_keys;
  if (const auto rate = one_percent_rate(damage, report.setting)) json["one_percent_rate"] = *rate;
  if (const std::optional<Layout> layout = damage.layout) {
    json["layout"] = {
        {"bits", layout->bits}, {"block_bits", layout->block_bits}, {"probes", layout->probes}};
  }
  for (size_t i = 0; i < damage.figures.budgets.size(); ++i) {
    json["damage"].push_back({{"budget", static_cast<uint64_t>(damage.figures.budgets[i])},
                              {"rate", damage.figures.damage[i]}});
  }
  return dump(json);
}

std::string to_json(const Campaign& campaign, const CampaignResult& result) {
  Json json = {{"target", campaign.target.name},          {"options", campaign.target.options},
               {"run_seed", campaign.run_seed},           {"seconds", result.seconds},
               {"executions", result.total().executions}, {"findings", Json::array()}};
  const std::string note = instrumentation_note(campaign, result.instrumentation);
  if (!note.empty()) json["note"] = note;
  for (const FuzzerCounts& fuzzer : result.fuzzers) {
    json["fuzzers"].push_back({{"name", fuzzer.name},
                               {"seconds", fuzzer.seconds},
                               {"executions", fuzzer.counts.executions},
                               {"edges", fuzzer.counts.edges},
                               {"corpus", fuzzer.counts.corpus}});
  }
  for (const FuzzFinding& finding : result.findings) {
    json["findings"].push_back(fields_of(finding, campaign));
  }
  return dump(json);
}

std::string to_json(const Campaign& campaign, const std::filesystem::path& input,
                    const Replay& replay) {
  Json findings = Json::array();
  if (replay.failure) findings.push_back(fields_of({*replay.failure, input}, campaign));
  return dump({{"target", campaign.target.name},
               {"options", campaign.target.options},
               {"findings", findings}});
}

std::string to_json(const Inspection& inspection) {
  Json json = {{"verdict", name_of(verdict_of(inspection))},
               {"summary", conclusion(inspection)},
               {"filters", Json::array()},
               {"errors", Json::array()},
               {"without_filter", Json::array()}};
  for (const InspectedFile& file : inspection.files) {
    if (!file.error.empty()) json["errors"].push_back({{"file", file.path}, {"error", file.error}});
    if (file.error.empty() && file.filters.empty()) json["without_filter"].push_back(file.path);
    for (const InspectedFilter& filter : file.filters) {
      json["filters"].push_back({{"name", filter.name},
                                 {"file", file.path},
                                 {"kind", filter.kind},
                                 {"rate", filter.rate},
                                 {"keys", std::llround(filter.keys)},
                                 {"flooded", filter.flooded},
                                 {"steered", filter.steered},
                                 {"overfilled", filter.overfilled},
                                 {"above_rate", inspection.is_above_rate(filter)},
                                 {"bytes", filter.bytes},
                                 {"blocks", filter.map.blocks},
                                 {"full_blocks", filter.map.full_blocks}});
    }
  }
  return dump(json);
}

std::string targets_json() {
  Json list = Json::array();
  list.push_back({{"name", "wilt"}, {"kind", "core"}, {"available", true}});
  for (const std::string& design : core_target_names()) {
    list.push_back({{"name", design}, {"kind", "core"}, {"available", true}});
  }
  for (const Library& library : libraries()) {
    list.push_back({{"name", library.name},
                    {"kind", "library"},
                    {"available", is_installed(library)},
                    {"summary", library.summary},
                    {"options", library.options},
                    {"how_to_get", library.how_to_get}});
  }
  for (const Specimen& specimen : zoo()) {
    list.push_back({{"name", "zoo:" + specimen.name},
                    {"kind", specimen.check.empty() ? "sound" : "bug"},
                    {"available", true},
                    {"summary", specimen.summary},
                    {"check", specimen.check},
                    {"arguments", specimen.arguments},
                    {"report", specimen.report},
                    {"deep", specimen.reach == Specimen::deep},
                    {"fuzzer", specimen.reach == Specimen::fuzzer}});
  }
  return dump({{"targets", list}});
}

std::string checks_json() {
  Json list = Json::array();
  for (const Check& check : all_checks()) {
    list.push_back({{"id", check.id},
                    {"claim", check.claim},
                    {"cause", check.cause},
                    {"threat", name_of(check.threat)},
                    {"deep", check.deep}});
  }
  return dump({{"checks", list}});
}

}  // namespace wilt
