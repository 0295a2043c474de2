// Choosing keys without knowing the filter's size.
//
// Most filters take a key's block from the top bits of its hash, or from the bottom ones. Keys that
// share a block in a much larger filter then share one at nearly every size below it. That block of
// the larger filter is called a slice here. A remainder by the number of blocks allows no such
// thing.
#pragma once

#include <vector>

#include "wilt/attacks/search/attacker.h"

namespace wilt {

// Evenly spaced points from 0 to 1, in an order in which any run of them is evenly spread too: that
// of the multiples of the golden ratio. A filter that gets only some of the keys then wastes none.
std::vector<double> spread_points(uint64_t count);

// Gives the attacker copies of `factor` times the capacity, while it lives.
class Enlarged {
 public:
  Enlarged(Attacker& attacker, uint64_t factor);
  Enlarged(const Enlarged&) = delete;
  ~Enlarged();

  struct Slice {
    uint64_t number;  // among the blocks of the larger filter
    uint64_t block;   // that holds it in the real one
  };

  // One near each point, and no two in one block. None if the filter does not allow it.
  std::vector<Slice> slices_near(const std::vector<double>& points);

 private:
  std::vector<uint64_t> blocks_of_slices();

  Attacker& attacker_;
  Attacker::Copies real_;
};

// Into how many slices a block can be cut, if it gets so many candidates and each slice needs some.
uint64_t affordable_slices(uint64_t candidates, uint64_t needed, uint64_t most);

}  // namespace wilt
