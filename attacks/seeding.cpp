#include "wilt/attacks/seeding.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <set>

#include "wilt/attacks/harness.h"
#include "wilt/base/text.h"

namespace wilt {
namespace {

// Keys of this many bits have been searched through in practice, as DES's were.
constexpr size_t kSearchableBits = 56;

constexpr char kUnseen[] = "false positives are too rare to compare two instances by";
constexpr char kNoSecret[] = "all instances hash alike: see seed.ignored";

uint64_t digest(const Fingerprint& fingerprint) {
  uint64_t sum = 0;
  for (const uint32_t hit : fingerprint) sum = scramble(sum + hit + 1);
  return sum;
}

Fingerprinter fingerprinter_for(Context& context) {
  return {context.target, nearest_setting(context, kAttackSetting), context.random};
}

Seeding seeding_in_process(Context& context, const Fingerprinter& fingerprinter) {
  const Seed seed = draw_seed(context.random);
  const Fingerprint first = fingerprinter.of(seed);
  if (fingerprinter.coincidence(first) > context.alpha / 2) return Seeding::unseen;
  if (fingerprinter.of(draw_seed(context.random)) == first) return Seeding::fixed;
  return are_alike(first, fingerprinter.of(seed)) ? Seeding::given : Seeding::own;
}

Seeding secret_seeding(Context& context, const Fingerprinter& fingerprinter) {
  const Seeding seeding = seeding_in_process(context, fingerprinter);
  skip_unless(seeding != Seeding::unseen, kUnseen);
  skip_unless(seeding != Seeding::fixed, kNoSecret);
  return seeding;
}

Outcome seed_ignored(Context& context) {
  const Seeding seeding = find_seeding(context, fingerprinter_for(context));
  skip_unless(seeding != Seeding::unseen, kUnseen);
  if (seeding == Seeding::fixed)
    return failed({Symptom::weak_secret, "two seeds give the same false positives"});
  return {Status::pass, seeding == Seeding::own ? "each instance draws a seed of its own"
                                                : "another seed gives other false positives"};
}

// Bits that are dropped change nothing, and bits that are folded together make the same change.
Outcome seed_partial(Context& context) {
  const Fingerprinter fingerprinter = fingerprinter_for(context);
  skip_unless(secret_seeding(context, fingerprinter) == Seeding::given,
              "each instance draws a seed of its own");
  const Seed seed = draw_seed(context.random);
  std::set<Fingerprint> seen = {fingerprinter.of(seed)};
  size_t used = 0;
  for (size_t bit = 0; bit < 128; ++bit) {
    Seed::Bytes bytes = seed.bytes();
    bytes[bit / 8] ^= 1 << (bit % 8);
    const auto [place, fresh] = seen.insert(fingerprinter.of(Seed::known(bytes)));
    used += fresh || fingerprinter.coincidence(*place) * 128 * 128 > context.alpha ? 1 : 0;
  }
  const std::string summary =
      fmt::format("{} of the seed's 128 bits have an effect of their own", used);
  return used < kSearchableBits ? failed({Symptom::weak_secret, summary}) : passed(summary);
}

// Among n instances, s seeds give n^2 / 2s repeats: eight for s = n^2 / 16. Two are needed, since
// a seed of 64 bits gives one every few hundred million deep runs.
Outcome seed_space(Context& context) {
  const Fingerprinter fingerprinter(context.target, nearest_setting(context, kAttackSetting),
                                    context.random, 24);
  secret_seeding(context, fingerprinter);
  const uint64_t lookups = context.deep ? 400'000'000 : 8'000'000;
  const uint64_t instances =
      std::bit_floor(std::min<uint64_t>(lookups / fingerprinter.cost(), 1 << 18));
  skip_unless(instances >= 256, "false positives are too rare to compare many instances");
  std::set<uint64_t> seen;
  uint64_t repeats = 0;
  for (uint64_t made = 1; made <= instances; ++made) {
    const Fingerprint fingerprint = fingerprinter.of(draw_seed(context.random));
    if (fingerprinter.coincidence(fingerprint) * instances * instances > context.alpha) continue;
    if (!seen.insert(digest(fingerprint)).second && ++repeats == 2) {
      return failed({Symptom::weak_secret,
                     fmt::format("{} instances hold two repeats, so there are about {} seeds",
                                 grouped(made), grouped(made * made / 4))});
    }
  }
  skip_unless(2 * seen.size() > instances, kUnseen);
  return {Status::pass, fmt::format("{} among {} instances, so over 2^{} seeds",
                                    repeats == 0 ? "no repeats" : "one repeat", grouped(instances),
                                    2 * std::countr_zero(instances) - 4)};
}

// Either half, in either byte order, raw or in hex.
std::optional<size_t> find_seed(std::string_view saved, const Seed& seed) {
  for (const size_t start : {0, 8}) {
    const std::string half(seed.bytes().begin() + start, seed.bytes().begin() + start + 8);
    const std::string reversed(half.rbegin(), half.rend());
    for (const std::string& form : {half, reversed, to_hex(half), to_hex(reversed)}) {
      if (const size_t at = saved.find(form); at != std::string::npos) return at;
    }
  }
  return std::nullopt;
}

Outcome saved_seed(Context& context) {
  skip_unless(context.traits().has(Operation::save), "the target has no wilt_save");
  const Fingerprinter fingerprinter = fingerprinter_for(context);
  skip_unless(seeding_in_process(context, fingerprinter) != Seeding::fixed, kNoSecret);
  const Seed seed = draw_seed(context.random);
  SampleFilter live = fingerprinter.build(seed);
  const std::string saved = live.filter().saved();
  if (const std::optional<size_t> at = find_seed(saved, seed)) {
    return failed(
        {Symptom::weak_secret, fmt::format("the saved bytes hold the seed, at offset {}", *at)});
  }
  skip_unless(context.traits().has(Operation::load),
              "the seed is not there in plain form, and without wilt_load no other can be tried");
  if (const auto copy = context.target.load(saved, draw_seed(context.random))) {
    const Fingerprint fingerprint = fingerprinter.of(live.filter());
    skip_unless(fingerprinter.coincidence(fingerprint) < context.alpha, kUnseen);
    if (fingerprinter.of(*copy) == fingerprint) {
      return failed(
          {Symptom::weak_secret, "the saved bytes load into an exact copy without the seed"});
    }
  }
  return {Status::pass, "the saved bytes neither show the seed nor work without it"};
}

Outcome replay(Context& context) {
  const Goal goal{nearest_setting(context, kAttackSetting)};
  SampleFilter live =
      Arena(context.target, goal, context.random).live({}, draw_seed(context.random));
  KeyStream absent(context.traits(), context.random);
  KeyList observed;
  for (int batch = 0; batch < 1000 && observed.size() < 64; ++batch) {
    observed.append(live.answering(true, absent.next(kBatchKeys)));
  }
  skip_unless(!observed.empty(), "no false positive was observed");
  const HitCount again = live.ask(observed);
  return {
      2 * again.hits > again.queries ? Status::exposed : Status::pass,
      fmt::format("{} of {} observed false positives answer yes again", again.hits, again.queries)};
}

}  // namespace

Seeding find_seeding(Context& context, const Fingerprinter& fingerprinter) {
  const Seed seed = draw_seed(context.random);
  const auto here = [&] { return std::to_string(digest(fingerprinter.of(seed))); };
  const Seeding seeding = seeding_in_process(context, fingerprinter);
  skip_unless(
      seeding != Seeding::fixed || context.in_earlier_process(here) == here(),
      "each process draws a secret seed, which wilt's copies would share with the live one");
  return seeding;
}

bool follows_its_seed(Context& context) {
  const Fingerprinter fingerprinter = fingerprinter_for(context);
  const Seed seed = draw_seed(context.random);
  const auto here = [&] { return std::to_string(digest(fingerprinter.of(seed))); };
  return context.in_earlier_process(here) == here();
}

std::vector<Check> seeding_checks() {
  return {
      {.id = "seed.ignored",
       .claim = "Instances with different seeds have different false positives",
       .cause = "The hash has a fixed seed, or drops the one it is given: key it with a secret",
       .finds = {Symptom::weak_secret},
       .run = seed_ignored,
       .threat = Threat::chosen_keys},
      {.id = "seed.partial",
       .claim = "At least 56 of the seed's bits each have an effect of their own",
       .cause =
           "The seed is cut or folded to a size that can be searched: use a 128-bit keyed hash",
       .finds = {Symptom::weak_secret, {Condition::small_seed}},
       .run = seed_partial,
       .threat = Threat::chosen_keys},
      {.id = "seed.space",
       .claim = "Among thousands of instances, no two hash alike",
       .cause = "The seed comes from a clock or a small generator: draw 128 bits from the system",
       .finds = {Symptom::weak_secret, {Condition::small_seed}},
       .run = seed_space,
       .threat = Threat::chosen_keys},
      {.id = "observer.seed",
       .claim = "The saved bytes neither show the seed nor load into a copy without it",
       .cause = "The seed is saved with the filter: keep it apart, and ask for it when loading",
       .finds = {Symptom::weak_secret, {Condition::saved_seed}},
       .run = saved_seed,
       .threat = Threat::observer},
      {.id = "observer.replay",
       .claim = "A false positive that was observed does not answer yes again",
       .cause = "No static filter resists this: cache what was found absent, or rebuild with a "
                "new seed",
       .run = replay,
       .threat = Threat::observer},
  };
}

}  // namespace wilt
