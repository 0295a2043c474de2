// Line plots as SVG, for the HTML report and the docs.
#pragma once

#include <string>
#include <vector>

namespace wilt {

struct Curve {
  std::string name;
  std::vector<double> x, y;
  enum Style { marked, dashed, bars } style = marked;
};

struct Axis {
  std::string label;
  bool logarithmic = false;  // points at or below zero are left out
  bool percent = false;      // the values are fractions
};

struct Plot {
  std::string title;
  Axis x, y;
  std::vector<Curve> curves;
  double width = 660;  // in pixels
};

// A whole <svg> element, which is also a valid file.
std::string to_svg(const Plot& plot);

// Any bytes as text for HTML, XML or SVG, in content or in an attribute. Line breaks are kept.
std::string escape_markup(std::string_view bytes);

}  // namespace wilt
