// Numbers as people type them: 1,000,000, 1_000_000, 1e6, 1M, 2^20, 1%. docs/input.md has the
// rules. Each function throws Error for text that is no such number, is out of range, or is
// ambiguous.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace wilt {

uint64_t parse_count(const std::string& text, uint64_t least, uint64_t most);
double parse_number(const std::string& text, double least, double most);

// These also take a percentage.
double parse_fraction(const std::string& text, double least, double most);
double parse_rate(const std::string& text);  // strictly between 0 and 1

// Splits a list of numbers at those commas that do not group digits. None may exceed `most`.
std::vector<std::string> split_numbers(const std::string& text, uint64_t most);

}  // namespace wilt
