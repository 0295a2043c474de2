// Batch calls do what single calls do.
#include <cmath>

#include "wilt/checking/sample_filter.h"
#include "wilt/properties/checks.h"
#include "wilt/properties/model/generators.h"
#include "wilt/properties/model/search.h"

namespace wilt {
namespace {

// Every batch size up to this, which passes two vectors of 64 lanes; and then some large ones.
constexpr int kEverySizeUpTo = 130, kCases = 164;
constexpr double kLargestBatch = 20'000;

// Single and batch calls on each side. At the higher rate many absent keys answer yes.
Script batches(Context& context, double size) {
  Random& random = context.random;
  const auto number = static_cast<uint64_t>(std::lround(size * (kCases - 1)));
  const uint64_t count = number <= kEverySizeUpTo ? number : any_count(random, kLargestBatch);
  const Setting roomy{2 * count + 8, random.one_in(2) ? kUsualRate : 0.3};
  Script script{nearest_setting(context, roomy), random.next()};
  for (const Step::Op op : {Step::insert_batch, Step::insert, Step::lookup}) {
    script.steps.push_back({op, {}, count, random.next()});
    if (random.one_in(4)) script.steps.back().keys = {any_key(random), any_key(random)};
  }
  return script;
}

Outcome agrees(Context& context) {
  skip_unless(context.traits().has(Operation::insert_batch) ||
                  context.traits().has(Operation::contains_batch),
              "needs a batch function");
  return search_scripts(context, kCases, batches);
}

}  // namespace

std::vector<Check> batch_checks() {
  return {{.id = "batch.agrees",
           .claim = "Batch and single calls agree, at every batch size",
           .cause = "A vector path or a batch's tail differs from the scalar code",
           .finds = {Symptom::wrong_answer, {Condition::batch}},
           .run = agrees}};
}

}  // namespace wilt
