// Filters that have been through more than one filling, or hold keys with structure. Each is a
// FilterMaker (rates.h).
#pragma once

#include "wilt/checking/keys/series.h"
#include "wilt/checking/rates.h"

namespace wilt {

Ask empty_filter(Context& context, Setting setting);
Ask partly_full(Context& context, Setting setting);
Ask filled_twice(Context& context, Setting setting);
Ask cleared_and_refilled(Context& context, Setting setting);  // is asked the keys from before
Ask half_removed(Context& context, Setting setting);          // is asked the removed keys
Ask merged_from_halves(Context& context, Setting setting);
Ask saved_and_loaded(Context& context, Setting setting);
Ask rebuilt(Context& context, Setting setting);
Ask grown(uint64_t factor, Context& context, Setting setting);

// The stored and the absent keys come from one series. In half of the filters they alternate.
Ask filled_from(const KeySeries& series, Context& context, Setting setting);

}  // namespace wilt
