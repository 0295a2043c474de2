// Saving and loading make no second copy of a filter.
#include <fstream>

#include <gtest/gtest.h>

#include "wilt/core/filter.h"

namespace wilt {
namespace {

// How far the resident set rises while `job` runs, in bytes.
template <class Job>
double peak_memory(Job job) {
  const auto high_water = [] {
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != "VmHWM:") continue;
    double kibibytes = 0;
    status >> kibibytes;
    return 1024 * kibibytes;
  };
  std::ofstream("/proc/self/clear_refs") << "5";  // lowers the mark to the present size
  const double before = high_water();
  job();
  return high_water() - before;
}

// A sanitizer shadows memory, so the measure is what a plain copy of the filter takes.
TEST(Memory, SavingTakesATenthOfACopyAtMostAndLoadingATenthMore) {
  const auto path = std::filesystem::temp_directory_path() / ("wilt-" + Seed::secret().to_hex());
  Filter filter(shape_for_bits(32 << 20, 16));
  filter.clear();  // touches every page
  const double copy = peak_memory([&] { Filter(filter).insert("ada"); });
  ASSERT_GT(copy, 0.9 * filter.shape().bytes());
  EXPECT_LT(peak_memory([&] { filter.save_file(path); }), 0.1 * copy);
  EXPECT_LT(peak_memory([&] { Filter<>::load_file(path, filter.seed()); }), 1.1 * copy);
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace wilt
