// How a campaign and the fuzzer's process speak: by the environment one way, and the log the other.
// Arguments would not do, because libFuzzer passes them on to its children unquoted.
#pragma once

#include <string_view>

namespace wilt {

inline constexpr const char* kFuzzerVariable = "WILT_FUZZER";  // unset: list those that apply
inline constexpr const char* kTargetVariable = "WILT_TARGET";  // unset or empty: wilt's own code
inline constexpr const char* kDescribeVariable = "WILT_DESCRIBE";

inline constexpr std::string_view kListStart = "wilt: fuzzers: ";
inline constexpr std::string_view kErrorStart = "wilt: error: ";
inline constexpr std::string_view kStoredMark = "wilt: the target has stored a key\n";
inline constexpr std::string_view kFindingStart = "\nwilt: finding: ";
inline constexpr std::string_view kCaseStart = "\nwilt: case:\n", kCaseEnd = "\n\n";

}  // namespace wilt
