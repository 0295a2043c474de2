// Any request for a size is refused with std::invalid_argument, or gets a shape that meets it.
#include "wilt/core/sizing.h"

#include <cmath>

#include "wilt/core/designs/design.h"
#include "wilt/fuzz/own/core_inputs.h"
#include "wilt/fuzz/own/list.h"
#include "wilt/targets/violation.h"

namespace wilt {
namespace {

Options decode_options(Input& input) {
  Options options{decode_design(input)};
  // Each option is given a quarter of the time, and may be out of range or no power of two.
  const unsigned given = input.byte();
  if (given % 4 == 1) options.block_bits = (64 << input.byte() % 8) + given / 240;
  if (given / 4 % 4 == 1) options.hashes = input.byte() % 70;
  return options;
}

// Mostly between 2^low and 2^high, but also any double at all.
double decode_number(Input& input, double low, double high) {
  const double share = input.number(2) / 60'000.0;
  return share > 1 ? std::bit_cast<double>(input.number(8)) : std::exp2(low + share * (high - low));
}

void check_shape(const Shape& shape, uint64_t capacity, const Options& options) try {
  validate(shape);
  require(shape.capacity == capacity && shape.design == options.design &&
              shape.hashes == options.hashes.value_or(shape.hashes) &&
              shape.block_bits == options.block_bits.value_or(shape.block_bits),
          "the shape ignores the request");
} catch (const std::invalid_argument& error) {
  throw Violation(Symptom::bad_result,
                  std::string("sizing gave an invalid shape: ") + error.what());
}

void by_rate(uint64_t capacity, double rate, const Options& options) {
  const Shape shape = shape_for_rate(capacity, rate, options);
  check_shape(shape, capacity, options);
  const double expected = expected_rate(shape);
  const double tolerance = detail::spec_of(shape.design).rate_tolerance();
  require(expected <= rate * (1 + tolerance + 1e-9), "sized for a rate of {}, it expects {}", rate,
          expected);
  require(shape.bits_per_key() >= -std::log2(rate), "{} bits a key cannot give a rate of {}",
          shape.bits_per_key(), rate);
}

void by_bits(uint64_t capacity, double bits_per_key, const Options& options) {
  const Shape shape = shape_for_bits(capacity, bits_per_key, options);
  check_shape(shape, capacity, options);
  require(shape.blocks == 1 || shape.bits_per_key() <= bits_per_key * (1 + 1e-9),
          "given {} bits a key, it takes {}", bits_per_key, shape.bits_per_key());
  const double expected = expected_rate(shape);
  require(expected > 0 && expected <= 1, "it expects a rate of {}", expected);
}

void in_the_limit(double rate, const Options& options) {
  const double bits = cost_of_rate(rate, options).bits_per_key;
  require(std::isfinite(bits) && bits >= -std::log2(rate), "a rate of {} costs {} bits", rate,
          bits);
}

}  // namespace

void fuzz_sizing(std::string_view bytes) try {
  Input input(bytes);
  const unsigned question = input.byte() % 4;
  const Options options = decode_options(input);
  if (question == 0) return in_the_limit(decode_number(input, 0, -42), options);
  const uint64_t capacity = input.count(question == 1 ? 64 : 41);
  if (question == 3) return by_bits(capacity, decode_number(input, -1, 13), options);
  by_rate(capacity, decode_number(input, 0, -42), options);
} catch (const std::invalid_argument& refusal) {
  require(*refusal.what() != '\0', "a refusal gives no reason");
}

}  // namespace wilt
