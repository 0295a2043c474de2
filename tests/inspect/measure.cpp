// measure_inspect FOLDER: writes the files behind the figures of docs/inspect.md, and prints how
// many of the honest ones are flagged, and how far their rates are from the database's.
#include <cmath>
#include <filesystem>
#include <map>

#include "wilt/base/text.h"
#include "wilt/inspect/inspect.h"
#include "wilt/tests/inspect/tables.h"

namespace wilt {
namespace {

std::string any_options(Random& random) {
  const std::string policies[] = {"bloomfilter:10", "bloomfilter:10", "bloomfilter:10",
                                  "bloomfilter:2",  "bloomfilter:6",  "bloomfilter:16",
                                  "bloomfilter:24", "ribbonfilter:10"};
  const std::string variants[] = {"", "", kPartitioned, "format_version=4;",
                                  "optimize_filters_for_memory=true;"};
  const std::string options = "filter_policy=" + random.pick(policies) + ';';
  return options + random.pick(variants);
}

void honest_files(const std::string& folder, Random& random) {
  constexpr int kFiles = 1000, kMeasuredOneIn = 4;
  constexpr double kMostKeys = 1e6, kLowestMeasured = 5e-4;
  constexpr uint64_t kHits = 2500;  // they give the rate to 2%
  std::filesystem::create_directories(folder);
  std::map<std::string, std::pair<int, double>> errors;  // of each kind: files, and the worst
  int flagged = 0;
  for (int i = 0; i < kFiles; ++i) {
    const std::string path = fmt::format("{}/{:04}.sst", folder, i), options = any_options(random);
    const KeyList keys = ordinary_keys(std::pow(kMostKeys, i / (kFiles - 1.0)), random);
    write_table(path, options, keys);
    const InspectedFilter filter = inspect({path}, {}).files.at(0).filters.at(0);
    flagged += filter.shows_chosen_keys() ? 1 : 0;
    if (i % kMeasuredOneIn != 0 || filter.rate < kLowestMeasured) continue;
    const double error = filter.rate / rate_in_database(path, options, keys, kHits) - 1;
    auto& [files, worst] = errors[filter.kind];
    ++files;
    if (std::abs(error) > std::abs(worst)) worst = error;
  }
  fmt::print("{} of {} honest files were flagged\n", flagged, kFiles);
  for (const auto& [kind, error] : errors) {
    fmt::print("{}: of {} rates, the worst is off by {:+.1f}%\n", kind, error.first,
               100 * error.second);
  }
}

// Tiny records make the most filter for each byte of the files.
void gibibyte(const std::string& folder, const std::string& options, Random& random) {
  constexpr uint64_t kKeys = 3'000'000, kValueBytes = 8;  // about the 64 MiB of a stock table
  std::filesystem::create_directories(folder);
  for (uint64_t bytes = 0; bytes < uint64_t{1} << 30;) {
    const std::string path = fmt::format("{}/{:010}.sst", folder, bytes);
    write_table(path, options, ordinary_keys(kKeys, random), kValueBytes);
    bytes += std::filesystem::file_size(path);
  }
}

}  // namespace
}  // namespace wilt

int main(int count, char** arguments) try {
  const std::string folder = count == 2 ? arguments[1] : throw std::runtime_error("name a folder");
  wilt::Random random(1);
  wilt::honest_files(folder + "/honest", random);
  wilt::gibibyte(folder + "/whole", wilt::kStockTable, random);
  wilt::gibibyte(folder + "/partitioned", wilt::kStockTable + wilt::kPartitioned, random);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
