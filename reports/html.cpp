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
.pass { color: #00703c } .fail { color: #c0261a } .exposed, .accepted { color: #8a5a00 } .skipped { color: #666 }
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

std::string finding(const CheckResult& result) {
  const std::string& example = result.example();
  return fmt::format(
      "<section><h3><span class='{0}'>{0}</span> {1}</h3>\n{2}{3}"
      "<p><b>The claim:</b> {4}.</p><p><b>Likely cause and remedy:</b> {5}.</p>\n{6}</section>\n",
      label_of(result), result.check->id, tag("p", result.outcome.summary),
      example.empty() ? "" : tag("pre", example), escape_markup(result.check->claim),
      escape_markup(result.cause()), tag("pre", result.replay));
}

}  // namespace

std::string to_html(const Report& report) {
  const bool passed = !report.has_failed() && report.incomplete.empty();
  std::string body =
      fmt::format("<p class='verdict'><b class='{}'>{}</b> {}</p>\n", passed ? "pass" : "fail",
                  passed ? "PASS" : "FAIL", escape_markup(report.verdict())) +
      tag("p", fmt::format("{}; {}.", report.tally(), heading(report.audit)));
  std::string failures, exposures, drawn, rows;
  for (const CheckResult& result : report.results) {
    if (result.is_finding()) (result.failed() ? failures : exposures) += finding(result);
    if (const std::string svg = pictures(result.outcome.figures); !svg.empty()) {
      const bool leaked = result.outcome.status == Status::exposed;
      drawn += tag("h3", result.check->id + (leaked ? ", if the seed were known" : "")) + svg;
    }
    rows += fmt::format(
        "<tr><td class='{0}'>{0}</td>{1}{2}</tr>\n", label_of(result), tag("td", result.check->id),
        tag("td", result.outcome.summary +
                      (result.is_stale() ? " (the accepted finding no longer occurs)" : "")));
  }
  if (!failures.empty()) body += "<h2>Findings</h2>\n" + failures;
  if (!drawn.empty()) body += "<h2>Inside the filter</h2>\n" + drawn;
  if (!exposures.empty()) body += "<h2>What a leak would cost</h2>\n" + exposures;
  return page("wilt audit of " + report.audit.target,
              body + "<h2>Every check</h2>\n<table>\n" + rows + "</table>\n");
}

std::string attack_page(const std::string& title, const std::vector<std::string>& lines,
                        const std::string& command, const Figures& figures) {
  std::string body;
  for (const std::string& line : lines) body += tag("p", line);
  return page(title, body + pictures(figures) + tag("pre", command));
}

}  // namespace wilt
