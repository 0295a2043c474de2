// seed.*: the seed has an effect, and is too large to search.
#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "wilt/attacks/secrecy/checks.h"
#include "wilt/attacks/secrecy/seeding.h"
#include "wilt/base/text.h"
#include "wilt/checking/transcript.h"

namespace wilt {
namespace {

constexpr size_t kSeedBits = 8 * sizeof(Seed::Bytes);
// Keys of this many bits have been searched through in practice, as DES's were.
constexpr size_t kSearchableBits = 56;

constexpr char kTooRare[] = "false positives are too rare to compare two instances by";

Fault small_seed_fault() { return {Symptom::weak_secret, {Condition::small_seed}}; }

// For a filter whose false positives are too rare to meet. If it saves fewer bytes than its keys
// have, it has some, and equal bytes mean that they are equal. Unequal bytes show nothing.
Outcome compare_saved_bytes(Context& context) {
  constexpr uint64_t kCapacity = 1000;
  constexpr uint64_t kBytesForOrder = 2;  // an exact set may save under 10 bits a key by sorting
  skip_unless(context.traits().has(Operation::save), kTooRare);
  const Setting setting = nearest_setting(context, {kCapacity, kUsualRate});
  const KeyStream keys(context.traits(), context.random);
  const size_t key_size = KeyStream(keys).next(1)[0].size();
  bool is_lossy = false;
  const auto saved = [&](Target& target) {
    KeyStream same_keys = keys;
    SampleFilter filter =
        SampleFilter(target, setting, draw_seed(context.random), same_keys).fill();
    std::string bytes = filter.filter().saved();
    is_lossy = bytes.size() + kBytesForOrder * filter.stored() < key_size * filter.stored();
    return bytes;
  };
  const std::string earlier = context.in_earlier_process([&] { return saved(context.target); });
  skip_unless(saved(context.target) == earlier && is_lossy, kTooRare);
  Transcript transcript(context.target);
  saved(transcript.target());
  saved(transcript.target());
  return failed(fixed_seed_fault(), "two seeds give the same saved bytes", transcript.text());
}

Outcome seed_ignored(Context& context) {
  const FalsePositiveSampler sampler = sampler_for(context);
  const Seeding seeding = find_seeding(context, sampler);
  if (seeding == Seeding::unknown) return compare_saved_bytes(context);
  if (seeding == Seeding::given) return passed("another seed gives other false positives");
  if (seeding == Seeding::per_instance) return passed("each instance draws a seed of its own");
  if (seeding == Seeding::per_process && context.traits().promised(WILT_KEYED)) {
    Outcome outcome = passed("each process draws a secret, taken on trust as WILT_KEYED promises");
    outcome.trusted = true;
    return outcome;
  }
  skip_if_per_process(context, seeding);

  const Seed first = draw_seed(context.random), second = draw_seed(context.random);
  const FalsePositives hits = sampler.of(first);
  if (seeding == Seeding::fixed) {
    return failed(
        fixed_seed_fault(), "two seeds give the same false positives",
        "none of the keys asked was stored:\n" + sampler.transcribe({first, second}, hits));
  }
  return failed(fixed_seed_fault(), "every process draws the same sequence of seeds",
                "start two processes, and in each make these calls and ask any absent keys: the "
                "same ones answer yes\n" +
                    sampler.transcribe({first}, {}));
}

// Returns `given` or `per_instance`.
Seeding skip_without_a_secret(Context& context, SampleSize size) {
  const Seeding seeding = find_seeding(context, {context.target, size, context.random});
  skip_if_per_process(context, seeding);
  skip_unless(seeding != Seeding::unknown, kTooRare);
  skip_unless(seeding == Seeding::given || seeding == Seeding::per_instance,
              "the filter has no secret: see seed.ignored");
  return seeding;
}

Seed with_bit_flipped(const Seed& seed, size_t bit) {
  Seed::Bytes bytes = seed.bytes();
  bytes[bit / 8] ^= 1 << (bit % 8);
  return Seed::known(bytes);
}

// Bits that are dropped change nothing, and bits that are folded together make the same change.
Outcome seed_partial(Context& context) {
  const SampleSize size = sample_size_for(context);
  skip_unless(skip_without_a_secret(context, size) == Seeding::given,
              "each instance draws a seed of its own");
  const FalsePositiveSampler sampler(context.target, size, context.random);
  const Seed seed = draw_seed(context.random);
  std::vector<Seed> distinct = {seed}, alike;
  std::vector<FalsePositives> seen = {sampler.of(seed)};
  for (size_t bit = 0; bit < kSeedBits; ++bit) {
    const Seed flipped = with_bit_flipped(seed, bit);
    FalsePositives hits = sampler.of(flipped);
    const auto match = std::find_if(seen.begin(), seen.end(), [&](const FalsePositives& other) {
      return sampler.are_alike(hits, other);
    });
    if (match != seen.end()) {
      alike = {distinct[match - seen.begin()], flipped};
    } else {
      distinct.push_back(flipped);
      seen.push_back(std::move(hits));
    }
  }
  const size_t used = distinct.size() - 1;
  const std::string summary =
      fmt::format("{} of the seed's {} bits have an effect of their own", used, kSeedBits);
  if (used >= kSearchableBits) return passed(summary);
  return failed(small_seed_fault(), summary,
                "these two seeds give the same false positives:\n" +
                    sampler.transcribe(alike, sampler.of(alike[0])));
}

uint64_t digest(const FalsePositives& hits) {
  uint64_t sum = 0;
  for (const uint32_t hit : hits) sum = scramble(sum + hit + 1);
  return sum;
}

// Among n instances, s seeds give n^2 / 2s repeats on average. The check speaks of the s for which
// that is this many, so that it sees none with a chance of e^-8, or 0.03%.
constexpr double kExpectedRepeats = 8;

// Enough to find a seed of 32 bits, the commonest size. Where an instance is dear, as when it
// cannot be small or has a very low rate, that would take minutes, and fewer are made.
uint64_t instances_to_compare(uint64_t cost_each, bool deep) {
  constexpr uint64_t kFor32Bits = 1 << 18;
  constexpr uint64_t kMostCostEach = 1000, kCostIfDear = 8'000'000;  // in lookups
  const uint64_t scale = deep ? kDeepFactor : 1;
  return cost_each <= scale * kMostCostEach ? kFor32Bits : scale * kCostIfDear / cost_each;
}

// Looks for two instances that hash alike. Even a sound seed of 56 bits gives one such pair in two
// million runs, so after a first pair the search goes on, twice as far, for a second.
Outcome seed_space(Context& context) {
  constexpr uint64_t kFewestInstances = 256;  // these find a seed of 12 bits
  constexpr double kBitsEach = 72;            // most samples then have the 50 that are needed below
  const SampleSize size = sample_size_for(context);
  const Seeding seeding = skip_without_a_secret(context, size);
  const FalsePositiveSampler sampler(context.target, size, context.random, kBitsEach);
  const uint64_t wanted = instances_to_compare(sampler.cost(), context.deep);
  skip_unless(wanted >= kFewestInstances, "false positives are too rare to compare many instances");
  // Under this, all the pairs together hold sqrt(alpha) chance repeats, and two with a chance of
  // less than alpha.
  const double most_chance = std::sqrt(context.alpha) / (2.0 * wanted * wanted);

  std::unordered_map<uint64_t, Seed> seeds(wanted);  // by the digest of their false positives
  uint64_t repeats = 0, compared = 0;
  for (uint64_t unfit = 0; compared < (repeats + 1) * wanted && unfit < wanted;) {
    const Seed seed = draw_seed(context.random);
    const FalsePositives hits = sampler.of(seed);
    if (sampler.chance_of(hits) > most_chance) {
      ++unfit;
      continue;
    }
    ++compared;
    const auto [earlier, is_new] = seeds.emplace(digest(hits), seed);
    if (is_new || ++repeats < 2) continue;
    const std::string example =
        seeding == Seeding::given
            ? "these two seeds give the same false positives:\n" +
                  sampler.transcribe({earlier->second, seed}, hits)
            : fmt::format(
                  "make {} filters thus, and ask each the same absent keys: some two say "
                  "yes to the same ones\n{}",
                  grouped(2 * compared), sampler.transcribe({seed}, {}));
    return failed(small_seed_fault(),
                  fmt::format("{} instances hold two repeats, so there are about 2^{:.0f} seeds",
                              grouped(compared), std::log2(compared * compared / 4.0)),
                  example);
  }
  skip_unless(compared >= kFewestInstances, kTooRare);
  const double sure = std::min(compared, wanted);
  return passed(fmt::format("{} among {} instances, so over 2^{} seeds",
                            repeats == 0 ? "no repeats" : "one repeat", grouped(compared),
                            std::ilogb(sure * sure / (2 * kExpectedRepeats))));
}

}  // namespace

std::vector<Check> seed_checks() {
  return {
      {.id = "seed.ignored",
       .claim = "Instances with different seeds have different false positives",
       .cause = "The hash has a fixed seed, or drops the one it is given: key it with a secret",
       .finds = fixed_seed_fault(),
       .run = seed_ignored,
       .threat = Threat::chosen_keys},
      {.id = "seed.partial",
       .claim = "At least 56 of the seed's bits each have an effect of their own",
       .cause =
           "The seed is cut or folded to a size that can be searched: use a 128-bit keyed hash",
       .finds = small_seed_fault(),
       .run = seed_partial,
       .threat = Threat::chosen_keys},
      {.id = "seed.space",
       .claim = "Among up to 262,144 instances, no two hash alike",
       .cause = "The seed is hashed down to few bits, or comes from a clock or a small generator: "
                "key the hash with 128 secret bits",
       .finds = small_seed_fault(),
       .run = seed_space,
       .work = 30,
       .threat = Threat::chosen_keys},
  };
}

}  // namespace wilt
