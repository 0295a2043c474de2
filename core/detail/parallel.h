// Work on every core.
#pragma once

#include <cstddef>
#include <functional>

namespace wilt {

// The cores that this process may use.
unsigned core_count();

// Calls `work(index, worker)` for each index below `count`, on `workers` threads, and rethrows the
// first exception. To keep results apart from the number of cores, derive them from `index` alone,
// and use `worker` only to pick scratch space.
void for_each_index(size_t count, unsigned workers,
                    const std::function<void(size_t index, unsigned worker)>& work);

}  // namespace wilt
