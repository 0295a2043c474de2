// All that the core reads: what loads must save as the same bytes, and work as a filter.
#include <sstream>

#include "wilt/core/mapped.h"
#include "wilt/core/parquet.h"
#include "wilt/fuzz/own/core_inputs.h"
#include "wilt/fuzz/own/list.h"
#include "wilt/targets/violation.h"

namespace wilt {
namespace {

constexpr unsigned kSeldom = 16;  // one mutation in so many

template <class Loaded>
void load_as(std::string_view bytes) try {
  Loaded filter = Loaded::load(bytes, Seed::known({}));
  require(filter.save() == bytes, "a loaded filter saves as other bytes");
  require_in_range(filter.health(), filter.shape());
  const double rate = expected_rate(filter.shape());
  require(rate >= 0 && rate <= 1, "a loaded filter expects a rate of {}", rate);

  const Keys keys = Keys::fixed(bytes.data(), 3, 20);
  require_batch_agrees(filter, keys);
  if constexpr (requires { filter.insert(keys); }) {
    filter.insert(keys);
    for (size_t i = 0; i < keys.size(); ++i) {
      require(filter.may_contain(keys[i]), "a loaded filter lost a new key");
    }
  }
} catch (const LoadError& refusal) {
  require(*refusal.what() != '\0', "a refusal gives no reason");
}

// What the filter that `load` gives saves as, or nothing if it is refused.
template <class Load>
std::optional<std::string> resaved(Load load) {
  try {
    return load().save();
  } catch (const LoadError&) {
    return std::nullopt;
  }
}

// A stream may hold more than the filter.
template <class Loaded>
void compare_stream(std::string_view bytes) {
  const Seed seed = Seed::known({});
  std::istringstream stream{std::string(bytes)};
  const auto streamed = resaved([&] { return Loaded::load(stream, seed); });
  if (streamed) bytes = bytes.substr(0, stream.tellg());
  require(streamed == resaved([&] { return Loaded::load(bytes, seed); }),
          "a stream and a string load differently");
}

void compare_mapped(std::string_view bytes) {
  const Seed seed = Seed::known({});
  auto loaded = resaved([&] { return Filter<>::load(bytes, seed); });
  if (!loaded) loaded = resaved([&] { return SealedFilter<>::load(bytes, seed); });
  require(loaded == resaved([&] { return MappedFilter(bytes, seed); }),
          "mapping and loading disagree");
}

void read_as_parquet_bitset(std::string_view bytes) try {
  const ParquetFilter filter = ParquetFilter::from_bitset(bytes);
  require_in_range(filter.health(), filter.shape());
  if (!std::has_single_bit(bytes.size())) return;
  require(parquet_bitset(filter) == bytes, "a Parquet bitset is written as other bytes");
} catch (const LoadError&) {
  require(bytes.empty() || bytes.size() % 32 != 0, "whole Parquet blocks were refused");
}

void read_as_seed(std::string_view text) try {
  const Seed seed = Seed::from_hex(text);
  std::string lower(text);
  for (char& letter : lower) letter = std::tolower(static_cast<uint8_t>(letter));
  require(lower.find(seed.to_hex()) != std::string::npos, "a seed is written as other digits");
} catch (const std::invalid_argument& refusal) {
  require(*refusal.what() != '\0', "a refusal gives no reason");
}

void fuzz_format(std::string_view bytes) {
  compare_stream<Filter<>>(bytes);
  compare_stream<SealedFilter<>>(bytes);
  compare_mapped(bytes);
  read_as_parquet_bitset(bytes);
  read_as_seed(bytes);
  load_as<Filter<>>(bytes);
  load_as<SealedFilter<>>(bytes);
}

// A header and a length must change together, which mutation seldom manages.
void mutate_or_start_afresh(std::string& bytes, Random& random, const Mutation& usual) {
  if (random.below(kSeldom) != 0) return usual(bytes, bytes.size() + 8);
  const std::vector<Design> designs = all_designs();
  const Design design = designs[random.below(designs.size())];
  const std::string choices = random.bytes(32);
  Input input(choices);
  Shape shape = decode_shape(input, design, 2);
  shape.salt = random.below(3);
  bytes = filter_of(shape, Seed::known({}), decode_keys(input, 7))->save();
}

}  // namespace

Fuzzer with_checksums_repaired(Fuzzer fuzzer) {
  fuzzer.mutate = [mutate = fuzzer.mutate](std::string& bytes, Random& random,
                                           const Mutation& usual) {
    mutate(bytes, random, usual);
    if (bytes.size() < detail::format::kChecksumBytes || random.below(kSeldom) == 0) return;
    bytes.resize(bytes.size() - detail::format::kChecksumBytes);
    bytes += bytes_of(detail::format::checksum(bytes));
  };
  return fuzzer;
}

Fuzzer format_fuzzer() { return with_checksums_repaired({fuzz_format, mutate_or_start_afresh}); }

}  // namespace wilt
