// What the runner and a check's process say to each other, and the files that carry it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "wilt/checking/check.h"
#include "wilt/targets/options.h"

namespace wilt {

// A check's process has this variable set to the target's name, and these files open.
inline constexpr const char* kTargetOfCheckVariable = "WILT_CHECK_PROCESS";
enum CheckFile { kWatchFile = 3, kTaskFile, kJournalFile, kKeysFile };

// The work of a process.
struct Task {
  enum Kind {
    run_check,
    time_target,     // for Record::seconds_per_key
    detect_seeding,  // for Record::follows_seed
  } kind = run_check;
  std::string check;  // its id
  uint64_t run_seed = 0;
  bool deep = false;
  std::optional<Setting> setting;
  TargetOptions options;
  std::string against;
};

// One entry of a task's journal, which lasts over all of the task's processes.
struct Record {
  enum Kind {
    attempt,    // number `number` had this outcome; earlier ones without a record passed
    hand_over,  // call `number`, of in_earlier_process, gave this text
    fallback,   // this outcome stands if the check is cut short
    done,       // the task's result
    error,      // the target cannot be opened, for the reason in the text
  } kind = done;
  uint64_t number = 0;
  Outcome outcome;
  std::string text;
  double seconds_per_key = 0;
  bool follows_seed = true;
};

void write_task(int file, const Task& task);
Task read_task(int file);

void append_record(int file, const Record& record);
// Up to the first that is damaged.
std::vector<Record> read_records(int file);

void write_keys(int file, const KeyList& keys);
KeyList read_keys(int file);

}  // namespace wilt
