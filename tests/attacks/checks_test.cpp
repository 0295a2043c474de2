// The audit's checks that need an adversary.
#include "wilt/audit/checks.h"

#include <map>

#include "wilt/attacks/attacks.h"
#include "wilt/targets/builtin/core_target.h"
#include "wilt/targets/catalog.h"
#include "wilt/targets/zoo/zoo.h"
#include "wilt/tests/attacks/jammable.h"
#include "wilt/tests/attacks/stranger.h"
#include "wilt/tests/audit/auditing.h"

namespace wilt {
namespace {

using testing::HasSubstr;
using OutcomesById = std::map<std::string, Outcome>;

// On a sound filter seed.space takes a second or more, so few tests run it.
const std::vector<std::string> kAllButSpace = {"attack.*", "seed.[ip]*", "observer.*"};

OutcomesById run_checks(Target& target, const std::vector<std::string>& globs,
                        Supervisor&& supervisor = {}) {
  OutcomesById outcomes;
  for (const Check& check : attack_checks()) {
    if (!matches_any(globs, check.id)) continue;
    Context context{target, Random(3, check.id), supervisor};
    outcomes[check.id] = context.attempt([&] { return check.run(context); });
  }
  return outcomes;
}

// The ids of the checks that end so, in alphabetical order, with a space after each.
std::string ids_that(Status status, const OutcomesById& outcomes) {
  std::string ids;
  for (const auto& [id, outcome] : outcomes) ids += outcome.status == status ? id + ' ' : "";
  return ids;
}

std::string failures(Target& target, const std::vector<std::string>& globs) {
  return ids_that(Status::fail, run_checks(target, globs));
}

std::string gaps(const OutcomesById& outcomes) {
  std::string ids;
  for (const auto& [id, outcome] : outcomes) {
    if (outcome.status == Status::skipped && leaves_a_gap(outcome.reason)) ids += id + ' ';
  }
  return ids;
}

// A target whose every seed goes through `weaken`, which keeps at most 64 bits of it.
class Reseeded final : public Target {
 public:
  Reseeded(std::unique_ptr<Target> inner, std::function<uint64_t(const Seed&)> weaken)
      : own_traits(inner->traits()), inner_(std::move(inner)), weaken_(std::move(weaken)) {
    own_traits.set(Operation::load, false);
  }

  Traits own_traits;

  const Traits& traits() const override { return own_traits; }
  std::unique_ptr<Instance> create(Setting setting, const Seed& seed) override {
    return inner_->create(setting, draw_seed(Random(weaken_(seed))));
  }

 private:
  std::unique_ptr<Target> inner_;
  std::function<uint64_t(const Seed&)> weaken_;
};

uint64_t constant(const Seed&) { return 0; }
uint64_t hashed(const Seed& seed) { return scramble(scramble(seed.half(0)) + seed.half(1)); }

TEST(Checks, FailEveryKindOfFilterWithAFixedSeed) {
  EXPECT_EQ(failures(*stranger({}), {"*"}),
            "attack.flood attack.forge attack.frame attack.pollute attack.twins seed.ignored ");
  for (const Quirks& quirks : {Quirks{.key_size = 8, .saves = false},
                               Quirks{.key_size = 4, .saves = false, .sized_by_keys = true},
                               Quirks{.key_size = 8, .refuses_overfill = true, .cell_bits = 4}}) {
    EXPECT_EQ(failures(*stranger(quirks), {"attack.f[or]*", "seed.*"}),
              "attack.forge attack.frame seed.ignored ");
  }
}

TEST(Checks, TakeAFixedSeedForOneFaultAndTwinsForAnother) {
  for (const auto& [id, outcome] : run_checks(*stranger({}), {"attack.[fpt]*", "seed.ignored"})) {
    const Failure& failure = outcome.failures.at(0);
    const Fault fault{failure.symptom, failure.conditions};
    EXPECT_EQ(fault, check_with_id(id).finds) << id;
    EXPECT_EQ(fault.id(), id == "attack.twins" ? "weak-secret:twins" : "weak-secret") << id;
  }
}

TEST(Checks, SpellOutEveryKeyOfACaseAndGiveItsRate) {
  const Outcome outcome = run_checks(*stranger({}), {"attack.pollute"}).at("attack.pollute");
  const std::string& example = outcome.failures.at(0).example;
  EXPECT_THAT(example, HasSubstr("f1 = create(2000, 0.01, seed "));
  EXPECT_GT(std::count(example.begin(), example.end(), '\n'), 3000);  // stored, and asked
  EXPECT_GT(outcome.rate.value().measured, 0.2);
  EXPECT_LT(outcome.rate.value().promised, 0.02);
}

TEST(Checks, OnlyExposeSoundKeyedFilters) {
  const OutcomesById outcomes = run_checks(*open_target("wilt"), {"*"});
  EXPECT_EQ(
      ids_that(Status::exposed, outcomes),
      "attack.flood attack.forge attack.frame attack.pollute observer.replay observer.rollback ");
  EXPECT_EQ(ids_that(Status::pass, outcomes),
            "attack.twins observer.reuse observer.seed seed.ignored seed.partial seed.space ");
  EXPECT_THAT(outcomes.at("seed.space").summary, HasSubstr("over 2^32 seeds"));
  EXPECT_EQ(failures(*stranger({.hash = keyed_hash, .own_seeds = UINT64_MAX}), kAllButSpace), "");
  EXPECT_EQ(failures(*stranger({.key_size = 3, .hash = keyed_hash}), {"attack.*"}), "");
}

TEST(Checks, FailAJamOnlyWithoutASecret) {
  EXPECT_EQ(failures(*bare_cuckoo(false), {"attack.jam"}), "attack.jam ");
  EXPECT_EQ(ids_that(Status::exposed, run_checks(*open_target("zoo:sound-cuckoo"), {"attack.jam"})),
            "attack.jam ");
}

TEST(Checks, FailAClearOnlyIfItKeepsTheHash) {
  EXPECT_EQ(failures(*open_target("zoo:clear-keeps-hash"), {"observer.*"}), "observer.reuse ");
  for (const char* name : {"zoo:sound", "classic", "split-block", "two-choice", "concurrent"}) {
    EXPECT_EQ(ids_that(Status::pass, run_checks(*open_target(name), {"observer.reuse"})),
              "observer.reuse ")
        << name;
  }
}

TEST(Checks, LeaveNoGapOnASoundFilter) {
  std::vector<std::string> names = core_design_names();
  names.emplace_back("rocksdb");
  for (const Specimen& specimen : zoo()) {
    if (specimen.check.empty()) names.push_back("zoo:" + specimen.name);
  }
  for (const std::string& name : names) {
    EXPECT_EQ(gaps(run_checks(*open_target(name), kAllButSpace)), "") << name;
  }
}

TEST(Checks, LeaveNoGapAtAVeryLowRateAndStillFindAFixedSeed) {
  for (const char* design : {"blocked", "threshold"}) {
    const OutcomesById sound = run_checks(*open_target(design, {.bits_per_key = 64}), kAllButSpace);
    EXPECT_EQ(gaps(sound) + ids_that(Status::fail, sound), "") << design;
    Reseeded fixed(open_target(design, {.bits_per_key = 44}), constant);
    EXPECT_EQ(failures(fixed, {"seed.ignored"}), "seed.ignored ") << design;
  }
  for (const CoreOverrides& sizing : {CoreOverrides{}, CoreOverrides{.bits_per_key = 64}}) {
    EXPECT_EQ(gaps(run_checks(*open_target("threshold", sizing), {"seed.space"})), "");
  }
}

TEST(Checks, FindSmallSeeds) {
  const auto failed = [](const char* name, const std::function<uint64_t(const Seed&)>& weaken) {
    Reseeded target(open_target(name), weaken);
    return failures(target, {"seed.*"});
  };
  Random own(1);
  EXPECT_EQ(failed("blocked", [](const Seed& seed) { return seed.half(0) >> 8; }), "");
  EXPECT_EQ(failed("blocked", [](const Seed& seed) { return seed.folded() >> 32; }),
            "seed.partial seed.space ");
  EXPECT_EQ(failed("blocked", [&](const Seed&) { return own.next() >> 32; }), "seed.space ");
  for (const char* name : {"blocked", "zoo:sound-cuckoo", "zoo:sound-xor"}) {
    EXPECT_EQ(failed(name, [](const Seed& seed) { return hashed(seed) >> 32; }), "seed.space ")
        << name;
  }
}

TEST(Checks, FindSeedsInSavedBytes) {
  EXPECT_EQ(
      failures(*stranger({.hash = keyed_hash, .header = Quirks::seed_in_clear}), {"observer.*"}),
      "observer.seed ");
  EXPECT_EQ(failures(*open_target("zoo:sound-liberal"), {"observer.*"}), "observer.seed ");
  EXPECT_EQ(ids_that(Status::pass, run_checks(*open_target("packed"), {"observer.*"})),
            "observer.seed ");
}

// Counts the processes that a check would have gone through.
struct CountingSupervisor final : Supervisor {
  explicit CountingSupervisor(uint64_t& count) : process(count) {}
  std::string in_earlier_process(const std::function<std::string()>& work) override {
    std::string result = work();
    ++process;
    return result;
  }
  uint64_t& process;
};

TEST(Checks, TrustASecretOfTheProcessOnlyIfItIsPromised) {
  uint64_t process = 0;
  Reseeded target(open_target("blocked"), [&](const Seed&) { return process; });
  const OutcomesById promised = run_checks(target, {"*"}, CountingSupervisor(process));
  EXPECT_EQ(gaps(promised) + ids_that(Status::fail, promised), "");
  EXPECT_EQ(promised.at("seed.ignored").status, Status::pass);
  EXPECT_TRUE(promised.at("seed.ignored").trusted);

  target.own_traits.promises = 0;
  const OutcomesById unpromised = run_checks(target, {"*"}, CountingSupervisor(process));
  EXPECT_EQ(
      gaps(unpromised),
      "attack.flood attack.forge attack.frame attack.jam attack.pollute observer.seed seed.ignored "
      "seed.partial seed.space ");
  EXPECT_EQ(unpromised.at("seed.ignored").reason, Reason::power);
}

// These go through real processes.
class Seeds : public AuditTest {
 protected:
  std::string verdict_on(const std::string& name, int run_seed = 1) {
    const nlohmann::json check =
        with_json(
            fmt::format("wilt audit {} --only seed.ignored --run-seed {}", plugin(name), run_seed))
            .check("seed.ignored");
    return check["status"].get<std::string>() + ": " + check["summary"].get<std::string>();
  }
};

TEST_F(Seeds, ASecretOfTheProcessNeedsAPromise) {
  EXPECT_THAT(verdict_on("salted.so"), testing::MatchesRegex("skipped: .*promise WILT_KEYED.*"));
  EXPECT_THAT(verdict_on("salted_keyed.so"), testing::MatchesRegex("pass: .*on trust.*"));
}

TEST_F(Seeds, AGeneratorThatIsNeverSeededIsNoSecret) {
  EXPECT_EQ(verdict_on("unseeded_rand.so"), "fail: every process draws the same sequence of seeds");
}

TEST_F(Seeds, RandomEvictionsAreNoSecret) {
  for (int run_seed = 1; run_seed <= 24; ++run_seed) {
    EXPECT_EQ(verdict_on("random_cuckoo.so", run_seed),
              "fail: two seeds give the same false positives");
  }
}

}  // namespace
}  // namespace wilt
