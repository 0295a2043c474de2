// What the runner and a check's process say to each other, and the files that carry it.
#pragma once

#include <optional>
#include <string>

#include "wilt/checking/check.h"

namespace wilt {

// A check's process has this variable set to the target's name, and these files open.
inline constexpr const char* kChildVariable = "WILT_CHECK_PROCESS";
enum ChildFile { kWatchFile = 3, kMessageFile, kKeysFile, kLifelineFile };

// In place of a check's id: only open the target; or describe its answers under one seed.
inline constexpr const char* kOpenOnly = "open";
inline constexpr const char* kFingerprint = "fingerprint";

// The summary of a check that ran out of time starts so.
inline constexpr std::string_view kTooSlow = "too slow to finish";

struct Request {
  std::string check;
  uint64_t run_seed = 0;
  bool deep = false;
  double time_limit = 0;
  std::optional<Setting> setting;
  std::string note;
};

struct Reply {
  enum Kind { none, done, handed_over, error } kind = none;
  Outcome outcome;   // if done
  std::string text;  // the note, or the error
};

std::string encode(const Request& request);
std::string encode(const Reply& reply);
std::string encode(const KeyList& keys);
Request decode_request(std::string_view bytes);
Reply decode_reply(std::string_view bytes);  // of kind `none` if the bytes are not a reply
KeyList decode_keys(std::string_view bytes);

// A file in memory holds one message at a time.
std::string read_message(int file);
void write_message(int file, std::string_view bytes);

}  // namespace wilt
