// The probability distributions that wilt computes with, in the core and in the test suite.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace wilt {

// The logarithm of the number of ways to choose k of n things.
double log_choose(double n, double k);

// The chance that a Poisson variable with this mean equals `count`.
double poisson_chance(double mean, double count);

// A distribution of keys a block: shares[i] of the blocks hold first + i.
struct Loads {
  double first = 0;
  std::vector<double> shares;

  template <class Function>
  double mean_of(Function function) const {
    double sum = 0;
    for (std::size_t i = 0; i < shares.size(); ++i) {
      if (shares[i] > 0) sum += shares[i] * function(first + i);
    }
    return sum;
  }
};

// When each key picks one block at random. Shares under 10^-25 of the largest are left out.
Loads binomial_loads(double keys, double blocks);

// The number of bits that are set, as probes land on them at random one by one.
class Occupancy {
 public:
  explicit Occupancy(uint64_t bits) : chances_(bits + 1) { chances_[0] = 1; }

  void add_probes(uint64_t count);

  // Chances under 10^-60 are taken for 0.
  double chance_of(uint64_t set_bits) const { return chances_[set_bits]; }

 private:
  std::vector<double> chances_;
  uint64_t least_ = 0, most_ = 0;  // the chances outside are 0
};

// The value that a standard normal variable stays below with this chance.
double normal_quantile(double chance);

// The same for Student's t. It takes time in proportion to the degrees of freedom, from 1 up.
double student_quantile(double chance, uint64_t degrees);

}  // namespace wilt
