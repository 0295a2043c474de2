// Table files as RocksDB writes them, and their rates as it measures them.
#pragma once

#include <string>

#include "wilt/base/random.h"
#include "wilt/core/keys.h"

namespace wilt {

// In RocksDB's own words for a table's options.
inline const std::string kStockTable = "filter_policy=bloomfilter:10;";
inline const std::string kPartitioned = "partition_filters=true;index_type=kTwoLevelIndexSearch;";

// A random prefix, and a counter.
KeyList ordinary_keys(uint64_t count, Random& random);

void write_table(const std::string& path, const std::string& options, Keys keys,
                 size_t value_bytes = 0);

// Of a database that takes the file in, by its own statistics, on absent keys beside the stored
// ones. It asks until `hits` of them have passed the filter.
double rate_in_database(const std::string& path, const std::string& options, Keys stored,
                        uint64_t hits);

}  // namespace wilt
