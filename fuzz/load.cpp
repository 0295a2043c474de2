// Loads arbitrary bytes, and uses the filter if they are accepted. It may answer anything, but must
// return, stay within the bytes, and take little memory. Valid bytes must be accepted.
#include "wilt/base/error.h"
#include "wilt/base/text.h"
#include "wilt/checking/damage.h"
#include "wilt/fuzz/bounded.h"
#include "wilt/fuzz/generic.h"
#include "wilt/properties/model/model.h"
#include "wilt/targets/violation.h"

namespace wilt {
namespace {

constexpr size_t kMostSamples = 8;
constexpr size_t kMostGrowth = 64;  // in bytes, of one mutation

// Valid saved filters, the smallest that the target makes.
std::vector<std::string> save_samples(Target& target) {
  std::vector<std::string> samples;
  for (const uint64_t capacity : {1, 20, 200, 1000, 10'000}) {
    for (const double rate : {0.3, 0.01, 0.001}) {
      if (samples.size() == kMostSamples) return samples;
      const std::unique_ptr<Instance> filter = target.create({capacity, rate}, Seed::known({}));
      if (!filter) continue;
      filter->insert(keys_of({.count = capacity}, target.traits().key_size));
      if (!filter->seal()) continue;
      const std::string& bytes = samples.emplace_back(filter->saved());
      require(target.load(bytes, Seed::known({})) != nullptr, Symptom::refusal,
              "refused to load the {} bytes that it saved", grouped(bytes.size()));
    }
  }
  return samples;
}

// Sets what may be a size or a count to an extreme. This needs no guidance by coverage. The field
// is 1, 2, 4 or 8 bytes wide, mostly aligned, and mostly in the header. Some inputs are also cut.
void damage_field(std::string& bytes, Random& random) {
  const size_t width = size_t{1} << random.below(4), reach = std::min(bytes.size(), kHeaderBytes);
  if (reach < width) return;
  size_t at = random.below(reach - width + 1);
  if (!random.one_in(4)) at -= at % std::min<size_t>(width, 4);
  if (random.one_in(8)) at = bytes.size() - width - at;
  const uint64_t values[] = {0, 0, 1, UINT64_MAX, uint64_t{1} << random.below(8 * width)};
  std::memcpy(&bytes[at], &values[random.below(std::size(values))], width);
  if (random.one_in(4)) bytes.resize(random.below(reach + 1));
}

}  // namespace

Fuzzer load_fuzzer(const std::shared_ptr<Target>& target) {
  if (!target->traits().has(Operation::load))
    throw Error("this target cannot load: give it wilt_load");
  const auto bounded = std::make_shared<BoundedTarget>(target);
  const auto samples = std::make_shared<std::vector<std::string>>();

  const auto run = [=](std::string_view bytes) {
    Target& view = bounded->for_one_input();
    // libFuzzer starts with the empty input. A crash in saving thus has an input that replays it.
    if (bytes.empty() && target->traits().has(Operation::save)) *samples = save_samples(view);
    if (const auto filter = view.load(bytes, Seed::known({}))) use_damaged(view, *filter);
  };
  const auto mutate = [samples](std::string& bytes, Random& random, const Mutation& usual) {
    if (!samples->empty() && random.one_in(4)) {
      bytes = (*samples)[random.below(samples->size())];
      if (random.one_in(8)) return;
    }
    if (random.one_in(3)) return damage_field(bytes, random);
    usual(bytes, bytes.size() + kMostGrowth);
  };
  return {run, mutate, [](std::string_view bytes) { return "load " + show_key(bytes); }};
}

}  // namespace wilt
