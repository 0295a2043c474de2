#include "wilt/core/sizing.h"

#include <algorithm>
#include <stdexcept>

#include "wilt/core/designs/design.h"

namespace wilt {
namespace {

using detail::spec_of;

// Throws if the design cannot take the capacity or the options.
detail::SizeRequest request_of(uint64_t capacity, const Options& options) {
  constexpr uint64_t kLineBits = 512;
  validate(options);
  const DesignLimits limits = limits_of(options.design);
  const uint64_t usual_bits =
      std::clamp(kLineBits, limits.block_bits.least, limits.block_bits.most);
  const Shape smallest{options.design, capacity, 1, options.block_bits.value_or(usual_bits),
                       options.hashes.value_or(limits.probes.least)};
  validate(smallest);
  if (options.hashes) return {smallest, {*options.hashes, *options.hashes}};
  return {smallest, limits.probes};
}

// The chance that an absent key shares all 64 bits of its hash with a stored one.
double collision_rate(double keys) { return keys * 0x1p-64; }

void check_rate(double rate) {
  if (!(rate >= kLeastRate && rate < 1)) {
    throw std::invalid_argument("the rate must be a fraction from 1e-12 to under 1, such as 0.01");
  }
}

Shape search_shape(uint64_t capacity, double rate, const Options& options) {
  const detail::SizeRequest request = request_of(capacity, options);
  check_rate(rate);
  if (rate <= collision_rate(capacity)) {
    throw std::invalid_argument(
        "a 64-bit hash cannot tell so many keys apart at this rate: "
        "split them among several filters");
  }
  const detail::DesignSpec& spec = spec_of(options.design);
  if (collision_rate(capacity) > spec.rate_tolerance() * rate) rate -= collision_rate(capacity);
  const Shape shape = spec.shape_for_rate(request, rate);
  validate(shape);
  return shape;
}

}  // namespace

Shape shape_for_rate(uint64_t capacity, double rate, const Options& options) {
  // The search takes up to a millisecond, and programs that make many filters repeat a few
  // settings.
  struct Answer {
    double rate;
    Options options;
    Shape shape;
  };
  constexpr size_t kRemembered = 32;
  thread_local Answer answers[kRemembered];
  thread_local size_t count = 0;
  for (size_t i = 0; i < std::min(count, kRemembered); ++i) {
    const Answer& old = answers[i];
    if (old.shape.capacity == capacity && old.rate == rate && old.options == options) {
      return old.shape;
    }
  }
  const Shape shape = search_shape(capacity, rate, options);
  answers[count++ % kRemembered] = {rate, options, shape};
  return shape;
}

Shape shape_for_bits(uint64_t capacity, double bits_per_key, const Options& options) {
  const detail::SizeRequest request = request_of(capacity, options);
  if (!(bits_per_key >= 1 && bits_per_key <= 4096)) {
    throw std::invalid_argument("the bits a key must be from 1 to 4096");
  }
  const Shape shape = spec_of(options.design).shape_for_bits(request, bits_per_key);
  validate(shape);
  return shape;
}

double expected_rate(const Shape& shape) {
  validate(shape);
  return std::min(1.0, spec_of(shape.design).expected_rate(shape) + collision_rate(shape.capacity));
}

Cost cost_of_rate(double rate, const Options& options) {
  const detail::SizeRequest request = request_of(1, options);
  check_rate(rate);
  return spec_of(options.design).cost_of_rate(request, rate);
}

}  // namespace wilt
