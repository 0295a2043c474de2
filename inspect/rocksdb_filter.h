// What the bytes of a RocksDB filter mean. The library gives them out, but does not explain them.
#pragma once

#include "wilt/inspect/judge.h"

namespace wilt {

// Throws Error for a kind of filter that it does not know.
InspectedFilter judge_rocksdb_filter(const StoredFilter& stored);

}  // namespace wilt
