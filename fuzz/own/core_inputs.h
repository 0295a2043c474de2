// What the core's fuzzers share: shapes and keys from bytes, and filters of any design.
#pragma once

#include <functional>
#include <memory>

#include "wilt/core/filter.h"
#include "wilt/core/sealed.h"
#include "wilt/fuzz/input.h"

namespace wilt {

using AnyFilter = detail::FilterBase<SipHash>;

// One byte picks among the first seven designs. Each later one is picked by its name, so that
// adding a design leaves the meaning of every saved input as it was.
Design decode_design(Input& input);

// A valid shape of under 2^block_count_bits blocks.
Shape decode_shape(Input& input, Design design, unsigned block_count_bits);

// A few keys from the input, and under 2^count_bits random ones.
KeyList decode_keys(Input& input, unsigned count_bits);

Seed decode_seed(Input& input);

std::shared_ptr<const AnyFilter> filter_of(const Shape& shape, const Seed& seed, Keys keys);

// Calls `visit` under each instruction set that the core was compiled for and this processor has.
void for_each_vector_path(const std::function<void(const char* name)>& visit);

// These throw Violation.
void require_same_answers(const AnyFilter& filter, const AnyFilter& reference, Keys keys);
void require_batch_agrees(const AnyFilter& filter, Keys keys);
void require_in_range(const Health& health, const Shape& shape);

}  // namespace wilt
