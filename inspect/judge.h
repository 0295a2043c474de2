// Judging bits from a file by the core's health(), when nobody says how many keys they are for.
#pragma once

#include <span>

#include "wilt/core/designs/bloom_health.h"
#include "wilt/inspect/inspect.h"

namespace wilt {

// A filter as its format's library gives it.
struct StoredFilter {
  std::vector<std::string> parts;  // one, unless it is partitioned
  uint64_t most_keys = 0;          // 0 if the file does not say
};

// The view only reads the bytes, which are whole blocks. Throws if no filter has such a shape.
detail::View view_of(std::string_view bytes, Design design, unsigned block_bits, unsigned probes);

// Holds the bits to as many keys as they imply, but to no more than `most_keys`, unless that is 0.
// So an honest filter raises no alarm, however full it is.
Health health_for_own_keys(detail::View view, const detail::FillModel& model, uint64_t most_keys,
                           double false_alarm);

// Of these arrays, end to end. Their blocks are of one width.
BlockMap map_of(std::span<const detail::View> views);

// Neither gives the filter its name. Both throw for bytes that are no filter.
InspectedFilter judge_parquet_filter(const StoredFilter& stored);
InspectedFilter judge_saved_filter(const std::string& path);

}  // namespace wilt
