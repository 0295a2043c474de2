// Filters in files, streams, mapped bytes and Parquet bitsets.
#include <csignal>
#include <fstream>
#include <sstream>

#include <sys/resource.h>
#include <sys/stat.h>

#include "wilt/core/mapped.h"
#include "wilt/core/parquet.h"
#include "wilt/tests/core/common.h"

namespace wilt {
namespace {

namespace fs = std::filesystem;

class Files : public testing::Test {
 protected:
  Files() { fs::create_directory(folder_); }
  ~Files() override { fs::remove_all(folder_); }

  Filter<> holding(Key key, uint64_t capacity = 100) const {
    Filter filter(capacity, 1e-6, {}, seed_);
    filter.insert(key);
    return filter;
  }

  size_t files() const { return std::distance(fs::directory_iterator(folder_), {}); }

  const Seed seed_ = seed_of(1);
  const fs::path folder_ = fs::temp_directory_path() / ("wilt-" + Seed::secret().to_hex());
  const fs::path path_ = folder_ / "filter.wilt";
};

TEST_F(Files, HoldWhatSaveGivesForEitherKind) {
  const Filter filter = holding("ada", 100'000);  // several pieces
  filter.save_file(path_);
  EXPECT_EQ(Filter<>::load_file(path_, seed_).save(), filter.save());
  EXPECT_THROW(SealedFilter<>::load_file(path_, seed_), LoadError);
  EXPECT_THROW(Filter<>::load_file(path_, seed_of(2)), LoadError);

  Builder builder(seed_);
  builder.add("grace");
  builder.build(0.01).save_file(path_);
  EXPECT_TRUE(SealedFilter<>::load_file(path_, seed_).may_contain("grace"));
  EXPECT_TRUE(MappedFilter<>::open(path_, seed_).may_contain("grace"));
  EXPECT_EQ(files(), 1);
}

TEST_F(Files, AFailedSaveLeavesTheOldFileWholeAndNothingElse) {
  holding("old").save_file(path_);
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{4096, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  EXPECT_THROW(holding("new", 10'000).save_file(path_), std::system_error);
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(Filter<>::load_file(path_, seed_).may_contain("old"));
  EXPECT_EQ(files(), 1);
}

TEST_F(Files, ASaveKeepsLinksAndPermissions) {
  constexpr fs::perms kPrivate = fs::perms::owner_read | fs::perms::owner_write;
  holding("old").save_file(path_);
  fs::permissions(path_, kPrivate);
  fs::create_symlink(path_, folder_ / "link");
  holding("new").save_file(folder_ / "link");
  EXPECT_TRUE(Filter<>::load_file(path_, seed_).may_contain("new"));
  EXPECT_EQ(fs::status(path_).permissions(), kPrivate);
}

TEST_F(Files, ASaveFollowsLinksToAFileThatIsNotThereYet) {
  fs::create_symlink("second", folder_ / "first");
  fs::create_symlink(path_.filename(), folder_ / "second");
  holding("ada").save_file(folder_ / "first");
  EXPECT_TRUE(Filter<>::load_file(path_, seed_).may_contain("ada"));
  fs::create_symlink("loop", folder_ / "loop");
  EXPECT_THROW(holding("ada").save_file(folder_ / "loop"), std::system_error);
  for (const char* link : {"first", "second", "loop"}) EXPECT_TRUE(fs::is_symlink(folder_ / link));
}

TEST_F(Files, AShortStreamIsALoadErrorEvenIfItIsSetToThrow) {
  const std::string saved = holding("ada").save();
  for (const size_t size : {size_t{0}, size_t{10}, size_t{100}, saved.size() - 1}) {
    std::istringstream stream(saved.substr(0, size));
    stream.exceptions(std::ios::failbit | std::ios::badbit);
    EXPECT_THROW(Filter<>::load(stream, seed_), LoadError) << size;
  }
}

TEST_F(Files, WhatIsNoFilterFileIsRefusedWithItsCause) {
  const fs::path missing = folder_ / "no" / "such", pipe = folder_ / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  for (const fs::path& path : {missing, folder_, pipe}) {
    EXPECT_THROW(holding("ada").save_file(path), std::system_error);
    EXPECT_THROW(MappedFilter<>::open(path, seed_), std::system_error);
  }
  EXPECT_TRUE(fs::is_fifo(pipe));
  EXPECT_THROW(Filter<>::load_file(missing, seed_), std::system_error);
  EXPECT_THROW(Filter<>::load_file(folder_, seed_), std::system_error);
  const std::string saved = holding("ada").save();
  for (const std::string& bytes : {std::string(), saved.substr(0, 100), saved + "\n"}) {
    std::ofstream(path_, std::ios::binary) << bytes;
    EXPECT_THROW(Filter<>::load_file(path_, seed_), LoadError);
    EXPECT_THROW(MappedFilter<>::open(path_, seed_), LoadError);
  }
}

TEST_F(Files, AMappedFilterOutlivesItsOriginalAndItsFile) {
  holding("old").save_file(path_);
  std::optional<MappedFilter<>> original = MappedFilter<>::open(path_, seed_);
  const MappedFilter copy = *original;
  original.reset();
  holding("new").save_file(path_);
  EXPECT_TRUE(copy.may_contain("old") && !copy.may_contain("new") && copy.health().ok());
}

TEST_F(Files, MappedBytesAreNotCopied) {
  const std::string saved = holding("ada").save();
  const void* blocks = MappedFilter(saved, seed_).storage().bytes().data();
  EXPECT_EQ(blocks, saved.data() + 64);
}

TEST_F(Files, AStreamMayHoldSeveralFiltersAndItsFailureIsThrown) {
  std::stringstream stream;
  holding("ada").save(stream);
  holding("grace").save(stream);
  EXPECT_TRUE(Filter<>::load(stream, seed_).may_contain("ada"));
  EXPECT_TRUE(Filter<>::load(stream, seed_).may_contain("grace"));
  EXPECT_THROW(Filter<>::load(stream, seed_), LoadError);
  std::fstream unopened(folder_ / "missing");
  EXPECT_THROW(holding("ada").save(unopened), std::system_error);
  EXPECT_THROW(Filter<>::load(unopened, seed_), std::system_error);
}

TEST(Parquet, ABitsetIsAPowerOfTwoAndReadsBack) {
  for (const uint64_t capacity : {1, 100, 108'000}) {
    ParquetFilter filter(capacity, 0.01);
    const auto keys = counters(0, capacity);
    filter.insert(keys);
    const std::string bitset = parquet_bitset(filter);
    EXPECT_TRUE(std::has_single_bit(bitset.size()) && expected_rate(filter.shape()) <= 0.01);
    const ParquetFilter read = ParquetFilter::from_bitset(bitset);
    EXPECT_EQ(count_yes(read, Keys::of(keys)), capacity);
    EXPECT_TRUE(read.shape().capacity >= capacity && read.health().ok());
  }
}

TEST(Parquet, RefusesWhatItsReadersWouldGetWrong) {
  ParquetFilter cleared(100, 0.01);
  const Filter<weak::Xxh64> seeded(cleared.shape(), seed_of(1));
  const Filter<weak::Xxh64> uneven({Design::split_block, 1, 3, 256, 8}, Seed::known({}));
  const Filter<weak::Xxh64> blocked(1, 0.01, {}, Seed::known({}));
  cleared.clear();
  EXPECT_THROW(parquet_bitset(cleared), std::invalid_argument);
  for (const auto& filter : {seeded, uneven, blocked}) {
    EXPECT_THROW(parquet_bitset(filter), std::invalid_argument);
  }
  EXPECT_THROW(ParquetFilter(200'000'000, 0.01), std::invalid_argument);
  EXPECT_THROW(ParquetFilter::from_bitset(""), LoadError);
  EXPECT_THROW(ParquetFilter::from_bitset(std::string(47, 'x')), LoadError);
}

}  // namespace
}  // namespace wilt
