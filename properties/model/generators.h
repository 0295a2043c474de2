// Random settings, keys and steps, drawn so as to reach the cases where filters go wrong.
#pragma once

#include "wilt/checking/check.h"
#include "wilt/properties/model/script.h"

namespace wilt {

// From 1 to `most`, each order of magnitude equally likely, and often at or beside a power of two.
uint64_t any_count(Random& random, double most);

// From 0.1% to 1%, and never round.
double untidy_rate(Random& random);

// A script with no steps yet, for a setting that the target accepts. At size 1 its capacity may
// reach `most`.
Script any_start(Context& context, double size, double most = 3000);

// An edge key, a short key from a small pool so that steps meet again, or random bytes.
std::string any_key(Random& random);

// A few characters, most of them above U+00FF.
std::string any_wide_text(Random& random);

// Inserts `count` random keys, singly or as a batch.
Step any_insert(Random& random, uint64_t count);

// Of any kind, on up to about `capacity` keys.
Step any_step(Random& random, uint64_t capacity);

// Steps of any kind, of which there are more as the size rises.
Script any_sequence(Context& context, double size);

// Fills a filter, applies `op`, and goes on using it.
Script script_around(Step::Op op, Context& context, double size);

}  // namespace wilt
