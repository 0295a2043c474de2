// How a campaign and the fuzzer's process communicate: by the environment one way, and the log the
// other. Arguments would not do, because libFuzzer passes them on to its children unquoted.
#pragma once

#include <string_view>

namespace wilt {

inline constexpr const char* kFuzzerVariable = "WILT_FUZZER";  // unset: list those that apply
inline constexpr const char* kTargetVariable = "WILT_TARGET";  // unset or empty: wilt's own code
inline constexpr const char* kOptionsVariable = "WILT_TARGET_OPTIONS";  // one to a line
inline constexpr const char* kDescribeVariable = "WILT_DESCRIBE";
inline constexpr const char* kKnownStacksVariable = "WILT_KNOWN_STACKS";  // see known_crashes.h

inline constexpr std::string_view kListStart = "wilt: fuzzers: ";
inline constexpr std::string_view kErrorStart = "wilt: error: ";
inline constexpr std::string_view kStoredMark = "wilt: stored\n";  // once the target takes a key
// The number of the Symptom, and then whatever tells one crash from another.
inline constexpr std::string_view kSymptomStart = "\nwilt: symptom: ";
inline constexpr std::string_view kFindingStart = "\nwilt: finding: ";  // a sentence, for people
inline constexpr std::string_view kStackStart = "\nwilt: stack: ";
inline constexpr std::string_view kCaseStart = "\nwilt: case:\n", kCaseEnd = "\n\n";

}  // namespace wilt
