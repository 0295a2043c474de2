// Going on past a crash that the campaign already has.
//
// A crash ends the fuzzer, and a new one takes about a second to start. A loader that trusts its
// bytes crashes on most inputs, and would hardly be searched. So each crash prints a digest of its
// stack. Given such digests, a fuzzer tries each input in a fork, and drops it if it crashes so.
#pragma once

#include "wilt/fuzz/generic.h"

namespace wilt {

// `digests` are those of kKnownStacksVariable, and may be none.
Fuzzer past_known_crashes(Fuzzer fuzzer, const std::string& digests);

}  // namespace wilt
