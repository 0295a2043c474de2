// What every HTML page is made of. A page is one file, which loads nothing and runs no script.
// Each argument is text, unless it is called `html`.
#pragma once

#include <string>
#include <vector>

#include "wilt/audit/verdict.h"

namespace wilt {

std::string page(const std::string& title, const std::string& html);
std::string tag(std::string_view name, std::string_view text);
std::string lead(std::string_view text);  // the paragraph to read first
std::string verdict_line(Verdict verdict, std::string_view text);

// Each returns "" if it has no content.
std::string part(std::string_view title, const std::string& html);
std::string bullets(const std::vector<std::string>& lines);
std::string side_by_side(const std::string& html);  // pictures, as many to a row as fit

// A number, with a bar for it.
struct Bar {
  std::string label, value;
  double share = 0;   // of the bar's full length
  bool hurt = false;  // red, and not green
  std::string note;
};
std::string cards(const std::vector<Bar>& bars);  // large, in a row
std::string bar_list(const std::vector<Bar>& bars);

}  // namespace wilt
