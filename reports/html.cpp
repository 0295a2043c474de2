#include "wilt/reports/html.h"

#include <fmt/core.h>

#include "wilt/reports/pictures.h"
#include "wilt/reports/plot.h"
#include "wilt/reports/reports.h"

namespace wilt {
namespace {

constexpr std::string_view kStyle = R"(
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 54em; margin: 2em auto; padding: 0 1em }
h1, h3, p, td { overflow-wrap: anywhere }
h3 { margin: 0 }
svg { max-width: 100%; height: auto; display: block; margin: 1em 0 }
pre { background: #f4f4f4; padding: .6em; margin: .3em 0; font-size: 13px; white-space: pre-wrap; overflow-wrap: anywhere }
section { border-left: 4px solid #ccc; padding-left: 1em; margin: 1.5em 0 }
section p { margin: .3em 0 }
table { border-collapse: collapse; font-size: 14px }
td { padding: .2em 1em .2em 0; border-top: 1px solid #eee; vertical-align: top }
td:nth-child(-n+2) { white-space: nowrap }
.verdict { font-size: 20px }
.pass { color: #00703c } .fail { color: #c0261a } .exposed, .accepted, .incomplete { color: #8a5a00 } .skipped { color: #666 }
)";

std::string tag(std::string_view name, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>\n", name, escape_markup(text));
}

std::string page(const std::string& title, const std::string& body) {
  return fmt::format(
      "<!doctype html>\n<html lang='en'><head><meta charset='utf-8'>\n"
      "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
      "{}<style>{}</style></head>\n<body>\n{}{}</body></html>\n",
      tag("title", title), kStyle, tag("h1", title), body);
}

std::string pictures(const Figures& figures) {
  return heat_maps(figures) + fill_histogram(figures) + damage_plot(figures);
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

std::string part(const char* title, const std::string& content) {
  return content.empty() ? "" : tag("h2", title) + content;
}

}  // namespace

std::string to_html(const Report& report) {
  constexpr const char* kWords[] = {"PASS", "FAIL", "INCOMPLETE"};
  const Verdict verdict = verdict_of(report);
  const std::string top =
      fmt::format("<p class='verdict'><b class='{}'>{}</b> {}</p>\n", name_of(verdict),
                  kWords[static_cast<int>(verdict)], escape_markup(conclusion(report))) +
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

std::string attack_page(const std::string& title, const std::vector<std::string>& lines,
                        const std::string& command, const Figures& figures) {
  std::string body;
  for (const std::string& line : lines) body += tag("p", line);
  return page(title, body + pictures(figures) + tag("pre", command));
}

}  // namespace wilt
