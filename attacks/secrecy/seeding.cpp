#include "wilt/attacks/secrecy/seeding.h"

namespace wilt {
namespace {

// Returns the list that `work` made in another process.
template <class Work>
auto list_from_earlier_process(Context& context, Work work) {
  using List = decltype(work());
  constexpr size_t kItemSize = sizeof(typename List::value_type);
  const std::string bytes = context.in_earlier_process([&] {
    const List list = work();
    return std::string(reinterpret_cast<const char*>(list.data()), list.size() * kItemSize);
  });
  List list(bytes.size() / kItemSize);
  bytes.copy(reinterpret_cast<char*>(list.data()), bytes.size());
  return list;
}

// Both processes make the same calls up to here, so this compares the nth filter of each.
bool is_alike_in_two_processes(Context& context, const FalsePositiveSampler& sampler,
                               const Seed& first, const Seed& second) {
  const FalsePositives earlier =
      list_from_earlier_process(context, [&] { return sampler.of(first); });
  return sampler.are_alike(earlier, sampler.of(second));
}

}  // namespace

// The trials are made once, so that each later process uses the same size.
SampleSize sample_size_for(Context& context) {
  const Setting fallback = nearest_setting(context, kAttackSetting);
  return list_from_earlier_process(
             context,
             [&] { return std::vector{cheapest_sample(context.target, fallback, context.random)}; })
      .at(0);
}

FalsePositiveSampler sampler_for(Context& context) {
  return {context.target, sample_size_for(context), context.random};
}

Seeding find_seeding_in_process(const FalsePositiveSampler& sampler, Random& random) {
  const Seed seed = draw_seed(random), other = draw_seed(random);
  const FalsePositives first = sampler.of(seed);
  if (!sampler.can_compare(first)) return Seeding::unknown;
  if (!sampler.are_alike(first, sampler.of(seed))) return Seeding::per_instance;
  return sampler.are_alike(first, sampler.of(other)) ? Seeding::fixed : Seeding::given;
}

Seeding find_seeding(Context& context, const FalsePositiveSampler& sampler) {
  const Seeding here = find_seeding_in_process(sampler, context.random);
  if (here == Seeding::unknown || here == Seeding::given) return here;
  const Seed first = draw_seed(context.random), second = draw_seed(context.random);
  const bool repeats = is_alike_in_two_processes(context, sampler, first, second);
  if (here == Seeding::fixed) return repeats ? Seeding::fixed : Seeding::per_process;
  return repeats ? Seeding::fixed_sequence : Seeding::per_instance;
}

bool follows_its_seed(Context& context) {
  const FalsePositiveSampler sampler = sampler_for(context);
  if (find_seeding_in_process(sampler, context.random) == Seeding::unknown) return true;
  const Seed seed = draw_seed(context.random);
  return is_alike_in_two_processes(context, sampler, seed, seed);
}

void skip_if_per_process(const Context& context, Seeding seeding) {
  if (seeding != Seeding::per_process) return;
  skip_unless(context.traits().promised(WILT_KEYED),
              "each process draws a seed, which wilt cannot test: key the filter with the seed "
              "that it is given, or promise WILT_KEYED if that seed is a real secret",
              Reason::power);
  throw Skip("each process draws a secret, which is taken on trust: see seed.ignored");
}

Outcome failed(const Fault& fault, const std::string& summary, const std::string& example) {
  Failure failure{fault.symptom, summary, example};
  failure.reduce_to(fault.conditions);
  return failed(failure);
}

}  // namespace wilt
