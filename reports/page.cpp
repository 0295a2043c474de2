#include "wilt/reports/page.h"

#include <algorithm>

#include <fmt/format.h>

#include "wilt/reports/plot.h"
#include "wilt/reports/reports.h"

namespace wilt {
namespace {

constexpr std::string_view kStyle = R"(
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 54em; margin: 2em auto; padding: 0 1em }
h1, h3, p, li, td, figcaption { overflow-wrap: anywhere }
h1 { font-size: clamp(22px, 5vw, 30px); line-height: 1.25 }
h2 { font-size: 21px; margin: 1.8em 0 .5em }
h3 { margin: 0 }
ul { padding-left: 1.2em } li { margin: .3em 0 }
svg { max-width: 100%; height: auto; display: block }
pre { background: #f4f4f4; padding: .6em; margin: .3em 0; font-size: 13px; white-space: pre-wrap; overflow-wrap: anywhere }
section { border-left: 4px solid #ccc; padding-left: 1em; margin: 1.5em 0 }
section p { margin: .3em 0 }
table { border-collapse: collapse; font-size: 14px }
td, th { padding: .2em .8em .2em 0; border-top: 1px solid #eee; vertical-align: top; text-align: left }
td:nth-child(-n+2), .filters td:nth-child(3) { white-space: nowrap }
.filters :is(td, th):is(:nth-child(2), :nth-child(3)) { text-align: right }
.verdict, .lead { font-size: 19px }
.pass { color: #00703c } .fail { color: #c0261a } .exposed, .accepted, .incomplete { color: #8a5a00 } .skipped { color: #666 }
.row { display: flex; flex-wrap: wrap; gap: 1em 1.5em; margin: 1em 0 }
figure { margin: 0; flex: 0 1 272px } figure svg { width: 100% }
figcaption { font-size: 14px; white-space: pre-line; margin-top: .3em }
.legend { font-size: 14px } .legend i { display: inline-block; width: 14px; height: 14px; vertical-align: -2px }
.cards { display: grid; grid-template-columns: repeat(auto-fit, minmax(220px, 1fr)); gap: .7em; margin: 1.2em 0 }
.cards > div { border: 1px solid #ddd; border-radius: 6px; padding: .6em 1em }
.cards b { display: block } .cards strong { font-size: 40px; line-height: 1.2 }
small { display: block; font-size: 14px; color: #555 }
.bars { max-width: 36em } .bars > div { margin: .7em 0 } .bars strong { float: right }
.bar { height: 10px; background: #eee; margin: .2em 0 .3em } .bar div { height: 100%; min-width: 2px; background: currentColor }
)";

std::string group_of(const char* style, const std::vector<Bar>& bars) {
  std::string html;
  for (const Bar& bar : bars) {
    html += fmt::format(
        "<div><b>{0}</b><strong class='{1}'>{2}</strong>"
        "<div class='bar {1}'><div style='width: {3:.1f}%'></div></div>{4}</div>\n",
        escape_markup(bar.label), bar.hurt ? "fail" : "pass", escape_markup(bar.value),
        100 * std::min(1.0, bar.share), bar.note.empty() ? "" : tag("small", bar.note));
  }
  return html.empty() ? "" : fmt::format("<div class='{}'>\n{}</div>\n", style, html);
}

}  // namespace

std::string page(const std::string& title, const std::string& html) {
  return fmt::format(
      "<!doctype html>\n<html lang='en'><head><meta charset='utf-8'>\n"
      "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
      "{}<style>{}</style></head>\n<body>\n{}{}</body></html>\n",
      tag("title", title), kStyle, tag("h1", title), html);
}

std::string tag(std::string_view name, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>\n", name, escape_markup(text));
}

std::string lead(std::string_view text) {
  return "<p class='lead'>" + escape_markup(text) + "</p>\n";
}

std::string verdict_line(Verdict verdict, std::string_view text) {
  constexpr const char* kWords[] = {"PASS", "FAIL", "INCOMPLETE"};
  return fmt::format("<p class='verdict'><b class='{}'>{}</b> {}</p>\n", name_of(verdict),
                     kWords[static_cast<int>(verdict)], escape_markup(text));
}

std::string part(std::string_view title, const std::string& html) {
  return html.empty() ? "" : tag("h2", title) + html;
}

std::string bullets(const std::vector<std::string>& lines) {
  std::string html;
  for (const std::string& line : lines) html += tag("li", line);
  return html.empty() ? "" : "<ul>\n" + html + "</ul>\n";
}

std::string side_by_side(const std::string& html) {
  return html.empty() ? "" : "<div class='row'>\n" + html + "</div>\n";
}

std::string cards(const std::vector<Bar>& bars) { return group_of("cards", bars); }

std::string bar_list(const std::vector<Bar>& bars) { return group_of("bars", bars); }

}  // namespace wilt
