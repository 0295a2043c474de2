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

// Adds a valid saved filter, if the target makes one at this setting.
void save_sample(Target& target, Setting setting, std::vector<std::string>& samples) {
  const std::unique_ptr<Instance> filter = target.create(setting, Seed::known({}));
  if (!filter) return;
  filter->insert(keys_of({.count = setting.capacity}, target.traits()));
  if (!filter->seal()) return;
  const std::string bytes = filter->saved();
  samples.push_back(bytes);
  require(target.load(bytes, Seed::known({})) != nullptr, Symptom::refusal,
          "refused to load the {} bytes that it saved", grouped(bytes.size()));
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
  Fuzzer fuzzer{run, mutate, [](std::string_view bytes) { return "load " + show_key(bytes); }};
  if (!target->traits().has(Operation::save)) return fuzzer;
  // The smallest filters that the target makes.
  for (const uint64_t capacity : {1, 20, 200, 1000, 10'000}) {
    for (const double rate : {0.3, 0.01, 0.001}) {
      fuzzer.preparations.emplace_back([=] {
        if (samples->size() >= kMostSamples) return;
        save_sample(bounded->for_one_input(), {capacity, rate}, *samples);
      });
    }
  }
  return fuzzer;
}

}  // namespace wilt
