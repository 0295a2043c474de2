// The ways in which a filter can break the contract.
#pragma once

#include <stdexcept>

#include <fmt/format.h>

#include "wilt/base/process/ending.h"

namespace wilt {

// What was seen to go wrong, worst first.
enum class Symptom {
  lost_key,      // a stored key answered no
  crash,         // a call did not survive: a signal, an exit or an exception
  memory,        // far more of it was taken than the request needs
  hang,          // a call did not return
  refusal,       // of a key, a build or saved bytes that the filter must take
  wrong_answer,  // two calls that must agree did not
  bad_result,    // a result or a reply that the contract does not allow
  rate,          // too many absent keys answered yes
  weak_secret,   // an adversary can do what a secret seed should prevent
};

// Inside a check, this is that check's failure.
struct Violation : std::runtime_error {
  Violation(Symptom seen, const std::string& message, Ending how = {})
      : runtime_error(message), symptom(seen), ending(how) {}

  Symptom symptom;
  Ending ending;  // of a pipe's server, if it ended
};

template <class... Args>
void require(bool kept, Symptom symptom, fmt::format_string<Args...> otherwise, Args&&... args) {
  if (!kept) throw Violation(symptom, fmt::format(otherwise, std::forward<Args>(args)...));
}

// For a bad result.
template <class... Args>
void require(bool kept, fmt::format_string<Args...> otherwise, Args&&... args) {
  require(kept, Symptom::bad_result, otherwise, std::forward<Args>(args)...);
}

}  // namespace wilt
