// What a check returns. Its sentences are for people alone: whatever the audit and the reports must
// know has a field of its own.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "wilt/checking/fault.h"

namespace wilt {

// `exposed`: the filter falls only once its secret is known, which does not fail an audit.
enum class Status { pass, fail, exposed, skipped };

// Why a check was skipped.
enum class Reason {
  not_applicable,  // the filter lacks the operation, or is not of that kind
  refused,         // the filter refused the setting or the keys
  no_setting,      // the filter refused every setting
  power,           // there was too little evidence either way
  time,
  memory,
};

// Whether something that applies to the filter was left unjudged.
inline bool leaves_a_gap(Reason reason) {
  return reason != Reason::not_applicable && reason != Reason::refused;
}

// Thrown to skip a check or an attack from wherever the reason turns up.
struct Skip : std::runtime_error {
  explicit Skip(const std::string& why, Reason kind = Reason::not_applicable)
      : runtime_error(why), reason(kind) {}
  Reason reason;
};

inline void skip_unless(bool goes_on, const std::string& why,
                        Reason reason = Reason::not_applicable) {
  if (!goes_on) throw Skip(why, reason);
}

// Data for the HTML report's pictures. Any part may be left empty.
struct Figures {
  uint64_t block_bits = 0;
  std::vector<uint32_t> honest_fills;  // bits set in each block, by ordinary keys
  std::vector<uint32_t> chosen_fills;  // and by an attack
  std::vector<double> ideal_fills;     // the chance of each fill under an ideal hash
  std::vector<double> budgets;         // numbers of chosen keys
  std::vector<double> damage;          // the rate that each budget buys
};

struct MeasuredRate {
  double measured = 0, promised = 0;
};

// How a failure's conditions are known, best first.
enum class Basis {
  reduced,    // the fault went away without each of them
  assumed,    // they are what the check is about
  unrelated,  // the fault stayed without what the check is about, and no more is known
};

struct Failure {
  Symptom symptom = Symptom::bad_result;
  std::string summary;  // one short line, with the figures
  std::string example;  // the smallest case found; may have many lines
  Ending ending;        // of the process, if it ended

  // The conditions are what the fault needs, and the circumstances all that may have played a part.
  Basis basis = Basis::assumed;
  Conditions conditions, circumstances;
  std::string cause;  // if this very case shows more than its conditions do

  void reduce_to(const Conditions& needed, const Conditions& incidental = {}) {
    basis = Basis::reduced;
    conditions = needed;
    circumstances = needed | incidental;
  }
};

struct Outcome {
  Status status = Status::pass;
  std::string summary;                     // one short line, with the figures
  Reason reason = Reason::not_applicable;  // if skipped; or if failed, and not finished
  std::vector<Failure> failures;           // if failed: at least one
  std::optional<MeasuredRate> rate;        // the worst, if any was measured
  Figures figures;
  bool trusted = false;  // a pass that rests on a promise which wilt cannot test
};

inline Outcome passed(const std::string& summary) { return {Status::pass, summary}; }
inline Outcome exposed(const std::string& summary) { return {Status::exposed, summary}; }
inline Outcome skipped(Reason reason, const std::string& why) {
  return {Status::skipped, why, reason};
}
inline Outcome failed(const Failure& failure) {
  return {.status = Status::fail, .summary = failure.summary, .failures = {failure}};
}

// For the outcome of a control that failed.
inline Outcome as_unrelated(Outcome control) {
  for (Failure& failure : control.failures) failure.basis = Basis::unrelated;
  return control;
}

}  // namespace wilt
