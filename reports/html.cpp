// The page of an audit.
#include <fmt/core.h>

#include "wilt/reports/page.h"
#include "wilt/reports/pictures.h"
#include "wilt/reports/plot.h"
#include "wilt/reports/reports.h"

namespace wilt {
namespace {

std::string pictures(const Figures& figures) {
  return heat_maps(figures) + side_by_side(fill_histogram(figures) + damage_plot(figures));
}

std::string section(const char* label, const std::string& id, const std::string& summary,
                    const std::vector<std::pair<const char*, std::string>>& fields) {
  std::string body = tag("p", summary);
  for (const auto& [name, value] : fields) {
    const bool verbatim = std::string_view(name) == "case" || std::string_view(name) == "replay";
    body += verbatim ? tag("pre", value)
                     : fmt::format("<p><b>{}:</b> {}</p>\n", name, escape_markup(value));
  }
  return fmt::format("<section><h3><span class='{0}'>{0}</span> {1}</h3>\n{2}</section>\n", label,
                     id, body);
}

}  // namespace

std::string to_html(const Report& report) {
  const std::string top = verdict_line(verdict_of(report), conclusion(report)) +
                          tag("p", fmt::format("{}; {}.", tally(report), heading(report.audit)));
  std::string findings, notes, exposures, drawn, rows;
  for (const Finding& finding : report.findings) {
    findings += section(finding.accepted ? "accepted" : "fail", finding.fault.id(),
                        finding.failure.summary, fields_of(finding));
  }
  for (const Gap& gap : gaps_in(report)) notes += tag("p", describe(gap) + '.');
  for (const std::string& glob : stale_acceptances(report)) {
    findings += tag("p", "The accepted finding " + glob + " no longer occurs.");
  }
  for (const CheckResult& result : report.results) {
    const Check& check = *result.check;
    const bool leaked = result.outcome.status == Status::exposed;
    if (leaked) {
      exposures += section("exposed", check.id, result.outcome.summary,
                           {{"cause", check.cause}, {"replay", result.replay}});
    }
    if (const std::string svg = pictures(result.outcome.figures); !svg.empty()) {
      drawn += tag("h3", check.id + (leaked ? ", if the seed were known" : "")) + svg;
    }
    rows += fmt::format("<tr><td class='{0}'>{0}</td>{1}{2}</tr>\n", label_of(report, result),
                        tag("td", check.id), tag("td", result.outcome.summary));
  }
  return page("wilt audit of " + with_options(report.audit.target, report.audit.options),
              top + part("Findings", findings) + part("Not judged", notes) +
                  part("Inside the filter", drawn) + part("What a leak would cost", exposures) +
                  part("Every check", "<table>\n" + rows + "</table>\n"));
}

}  // namespace wilt
