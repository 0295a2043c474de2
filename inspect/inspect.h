// What the filters in a user's files show of how they have been used. It takes no seed and no keys,
// and writes nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace wilt {

// The bits set in a filter's blocks. Its size does not depend on the filter's.
struct BlockMap {
  uint64_t blocks = 0, block_bits = 0;  // 0 for a filter without blocks
  uint64_t full_blocks = 0;             // in which every bit is set
  uint64_t blocks_per_cell = 1;
  std::vector<uint32_t> cells;  // each has the fill of one of its blocks

  // That is the fullest, so that one flooded block shows; or the first, if most cells would be
  // full.
  bool shows_fullest = true;
};

struct InspectedFilter {
  std::string name;  // the file's path, and where in it the filter is if it may hold several
  std::string kind;  // "RocksDB Bloom"
  uint64_t bytes = 0;
  double rate = 0;          // that the bits imply
  double keys = 0;          // an estimate, unless the file records their number
  bool flooded = false;     // a block is fuller than chance allows
  bool steered = false;     // the rate is higher than chance allows for so many keys
  bool overfilled = false;  // it holds more keys than the capacity that the file records
  BlockMap map;

  bool shows_chosen_keys() const { return flooded || steered; }
};

struct InspectedFile {
  std::string path;
  std::vector<InspectedFilter> filters;
  std::string error;  // why it could not be read, or not all of it
};

struct Inspection {
  std::vector<InspectedFile> files;
  std::optional<double> most_rate;  // that the user allows

  bool is_above_rate(const InspectedFilter& filter) const {
    return most_rate && filter.rate > *most_rate;
  }
  bool is_flagged(const InspectedFilter& filter) const {
    return filter.shows_chosen_keys() || is_above_rate(filter);
  }

  // Of all the files.
  std::vector<const InspectedFilter*> filters() const;
  std::vector<const InspectedFilter*> flagged() const;  // the highest rate first
  std::vector<const InspectedFile*> unread() const;

  // Whether every file was read, and there was a filter to judge.
  bool is_complete() const { return unread().empty() && !filters().empty(); }
};

// Each path is a file, or a folder to search. A file that cannot be read does not stop the others.
Inspection inspect(const std::vector<std::string>& paths, std::optional<double> most_rate);

}  // namespace wilt
