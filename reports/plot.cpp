#include "wilt/reports/plot.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "wilt/base/text.h"

namespace wilt {
namespace {

// In pixels.
constexpr double kLeft = 72, kRightMargin = 40, kTop = 44, kBottom = 290, kLegendTop = 350;
constexpr double kLegendColumnWidth = 190, kLegendRowHeight = 20, kLoneBarWidth = 8;
constexpr double kLeastBarHeight = 3;  // so that one block among thousands is seen
constexpr double kBarShare = 0.85;     // of the distance between two bars

constexpr size_t kMostTicks = 7;  // whose labels fit side by side

// Okabe and Ito's palette, which colour-blind readers can tell apart.
constexpr const char* kColours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                    "#e69f00", "#56b4e9", "#000000", "#999999"};

// About five round steps that span the range.
std::vector<double> linear_ticks(double low, double high) {
  constexpr double kRoundingError = 0.001;  // of a step
  const double rough = (high - low) / 5, decade = std::pow(10, std::floor(std::log10(rough)));
  const double step = decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : 2);
  std::vector<double> ticks;
  for (int i = std::floor(low / step); i < high / step + 1 - kRoundingError; ++i) {
    ticks.push_back(i * step);
  }
  return ticks;
}

// Powers of ten that span the range, and also their doubles and fivefolds where there is room.
std::vector<double> logarithmic_ticks(double low, double high) {
  constexpr double kWidestWithRoom = 300;  // as a ratio of the ends
  const std::vector<double> steps =
      high > kWidestWithRoom * low ? std::vector{1.0} : std::vector{1.0, 2.0, 5.0};
  std::vector<double> ticks;
  for (double decade = std::pow(10, std::floor(std::log10(low)));; decade *= 10) {
    for (const double step : steps) {
      if (decade * step <= low) ticks.clear();
      ticks.push_back(decade * step);
      if (ticks.back() >= high) return ticks;
    }
  }
}

// Maps an axis's values to pixels.
class Scale {
 public:
  Scale(const Axis& axis, std::vector<double> values, double from, double to)
      : axis_(axis), from_(from), to_(to) {
    std::erase_if(values, [this](double value) { return !shows(value); });
    if (values.empty()) values = {1};
    std::sort(values.begin(), values.end());
    values.erase(std::unique(values.begin(), values.end()), values.end());
    low_ = values.front();
    high_ = values.back() > low_ ? values.back() : std::max(2 * low_, 1e-3);
    const bool horizontal = to > from;
    if (!axis.logarithmic) {
      ticks = linear_ticks(low_, high_);
    } else if (horizontal && values.size() > 1 && values.size() <= kMostTicks) {
      ticks = values;
    } else {
      ticks = logarithmic_ticks(low_, high_);
    }
    low_ = ticks.front();
    high_ = ticks.back();
  }

  bool shows(double value) const {
    return std::isfinite(value) && (value > 0 || !axis_.logarithmic);
  }

  double operator()(double value) const {
    const double share = axis_.logarithmic ? std::log(value / low_) / std::log(high_ / low_)
                                           : (value - low_) / (high_ - low_);
    return from_ + share * (to_ - from_);
  }

  std::string label(double tick) const {
    if (axis_.percent) return percent(tick);
    return tick >= 1000 ? grouped(std::llround(tick)) : fmt::format("{:g}", tick);
  }

  std::vector<double> ticks;

 private:
  Axis axis_;
  double from_, to_, low_, high_;
};

std::string text(double x, double y, std::string_view anchor, std::string_view words,
                 std::string_view more = "") {
  return fmt::format("<text x='{:.0f}' y='{:.0f}' text-anchor='{}'{}>{}</text>\n", x, y, anchor,
                     more, escape_markup(words));
}

std::string draw(const Curve& curve, const char* colour, const Scale& x, const Scale& y) {
  std::string line, marks;
  const double bar =
      curve.x.size() > 1 ? kBarShare * (x(curve.x[1]) - x(curve.x[0])) : kLoneBarWidth;
  for (size_t i = 0; i < curve.x.size(); ++i) {
    if (!x.shows(curve.x[i]) || !y.shows(curve.y[i])) continue;
    const double px = x(curve.x[i]), py = y(curve.y[i]);
    if (curve.style == Curve::bars) {
      if (curve.y[i] == 0) continue;
      const double height = std::max(kBottom - py, kLeastBarHeight);
      marks +=
          fmt::format("<rect x='{:.1f}' y='{:.1f}' width='{:.1f}' height='{:.1f}' opacity='.8'/>",
                      px - bar / 2, kBottom - height, bar, height);
      continue;
    }
    line += fmt::format("{:.1f},{:.1f} ", px, py);
    if (curve.style == Curve::marked)
      marks += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='3'/>", px, py);
  }
  return fmt::format(
      "<g fill='{0}'>{1}</g><polyline points='{2}' fill='none' stroke='{0}' "
      "stroke-width='2'{3}/>\n",
      colour, marks, line, curve.style == Curve::dashed ? " stroke-dasharray='6 4'" : "");
}

}  // namespace

std::string escape_markup(std::string_view bytes) {
  std::string escaped;
  for (size_t start = 0; start <= bytes.size();) {
    const size_t end = std::min(bytes.find('\n', start), bytes.size());
    if (start != 0) escaped += '\n';
    for (const char c : printable(bytes.substr(start, end - start))) {
      const bool special = std::string_view("<>&\"'").find(c) != std::string_view::npos;
      escaped += special ? fmt::format("&#{};", int{c}) : std::string(1, c);
    }
    start = end + 1;
  }
  return escaped;
}

std::string to_svg(const Plot& plot) {
  std::vector<double> xs, ys{0};
  for (const Curve& curve : plot.curves) {
    xs.insert(xs.end(), curve.x.begin(), curve.x.end());
    ys.insert(ys.end(), curve.y.begin(), curve.y.end());
  }
  const double right = plot.width - kRightMargin;
  const auto columns = static_cast<size_t>((plot.width - kLeft) / kLegendColumnWidth);
  const Scale x(plot.x, xs, kLeft, right), y(plot.y, ys, kBottom, kTop);
  const double height =
      kLegendTop + kLegendRowHeight * std::ceil(1.0 * plot.curves.size() / columns);

  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {2} {0}' width='{2}' role='img' "
      "font-family='sans-serif' font-size='12' fill='#222'>\n<title>{1}</title>"
      "<rect width='{2}' height='{0}' fill='#fff'/>\n",
      height, escape_markup(plot.title), plot.width);
  svg += text(kLeft, 22, "start", plot.title, " font-size='14' font-weight='bold'");
  for (const double tick : x.ticks) {
    svg += fmt::format("<path d='M{:.1f} {}V{}' stroke='#e4e4e4'/>", x(tick), kTop, kBottom);
    svg += text(x(tick), kBottom + 17, "middle", x.label(tick));
  }
  for (const double tick : y.ticks) {
    svg += fmt::format("<path d='M{} {:.1f}H{}' stroke='#e4e4e4'/>", kLeft, y(tick), right);
    svg += text(kLeft - 6, y(tick) + 4, "end", y.label(tick));
  }
  svg += text((kLeft + right) / 2, kBottom + 36, "middle", plot.x.label);
  svg += text(-(kTop + kBottom) / 2, 14, "middle", plot.y.label, " transform='rotate(-90)'");
  for (size_t i = 0; i < plot.curves.size(); ++i) {
    const char* colour = kColours[i % std::size(kColours)];
    const size_t row = i / columns, column = i % columns;
    const double left = kLeft + kLegendColumnWidth * column,
                 top = kLegendTop + kLegendRowHeight * row;
    svg += draw(plot.curves[i], colour, x, y);
    svg +=
        fmt::format("<path d='M{} {}h18' stroke='{}' stroke-width='3'{}/>", left, top - 4, colour,
                    plot.curves[i].style == Curve::dashed ? " stroke-dasharray='6 4'" : "");
    svg += text(left + 24, top, "start", plot.curves[i].name);
  }
  return svg + "</svg>\n";
}

}  // namespace wilt
