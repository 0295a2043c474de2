// Saved bytes give the filter back, in any process, and damaged ones do no harm.
#include <chrono>
#include <thread>

#include "wilt/base/process/memory.h"
#include "wilt/base/text.h"
#include "wilt/checking/damage.h"
#include "wilt/checking/sample_filter.h"
#include "wilt/checking/transcript.h"
#include "wilt/core/detail/words.h"
#include "wilt/properties/checks.h"
#include "wilt/properties/model/exchange.h"
#include "wilt/properties/model/generators.h"
#include "wilt/properties/model/guard_pages.h"
#include "wilt/properties/model/search.h"

namespace wilt {
namespace {

Outcome round_trip(Context& context) {
  skip_without(context, Operation::save);
  return search_scripts(context, /*cases=*/200, std::bind_front(script_around, Step::reload));
}

// In case a salt comes from the clock. time() may lag a few milliseconds behind the finer clocks.
void wait_for_next_second() {
  const auto now = std::chrono::system_clock::now();
  std::this_thread::sleep_until(std::chrono::ceil<std::chrono::seconds>(now) +
                                std::chrono::milliseconds(10));
}

Outcome fresh_process(Context& context) {
  skip_without(context, Operation::save);
  skip_without(context, Operation::load);
  SampleFilter filter(context, nearest_setting(context, {1000, kUsualRate}));
  const KeyList keys = filter.ordinary_keys().take(filter.setting().capacity);

  const Outcome control = context.attempt([&] {
    SampleFilter same_process(context, filter.setting());
    const size_t count = same_process.add(keys);
    same_process.seal();
    same_process.load(same_process.filter().saved());
    same_process.require_held(keys.view().slice(0, count));
    return Outcome();
  });
  if (control.status != Status::pass) return as_unrelated(control);

  // The number of keys that it stored, and its saved bytes.
  const std::string earlier = context.in_earlier_process([&] {
    const uint64_t count = filter.add(keys);
    filter.seal();
    wait_for_next_second();
    return std::string(bytes_of(count)) + filter.filter().saved();
  });
  const Keys stored = keys.view().slice(0, load_word(earlier.data()));
  skip_unless(!stored.empty(), "the target stored no key", Reason::refused);
  context.note_case(fmt::format(
      "f1 = create({0}, {1}, seed {2})\ninsert(f1, each of {3})\nsave(f1)\nand in "
      "another process:\n"
      "f2 = load(the bytes saved, seed {2})\ncontains(f2, each of those keys)",
      filter.setting().capacity, filter.setting().rate, filter.seed().to_hex(), spell(stored)));
  filter.load(std::string_view(earlier).substr(sizeof(uint64_t)));
  const uint64_t lost = stored.size() - filter.ask(stored).hits;
  require(lost == 0, Symptom::lost_key, "lost {} of {} that another process saved", grouped(lost),
          counted(stored.size(), "key"));
  return passed(counted(stored.size(), "key") + " found again");
}

// Loads damaged bytes and uses what it gets. Since one fault may lie behind another, it goes on
// past a failure, until a few cases have failed in one way.
class DamagedLoads {
 public:
  explicit DamagedLoads(Context& context)
      : context_(context), guarded_(behind_guard_pages(context.target)), outcomes_(context) {}

  enum class Sample { tiny, usual, overfilled };

  void try_all(Sample sample) {
    constexpr uint64_t kMostKeysToOverfill = 5000;
    const Setting setting =
        nearest_setting(context_, {sample == Sample::usual ? 1000U : 30U, kUsualRate});
    SampleFilter filter(context_, setting);
    stored_ = filter.ordinary_keys().take(std::min<uint64_t>(setting.capacity, 4));
    stored_ = KeyList(stored_.view().slice(0, filter.add(stored_)));
    filter.fill();
    if (sample == Sample::overfilled) filter.offer_ordinary(kMostKeysToOverfill);
    const std::string good = context_.traits().has(Operation::save)
                                 ? filter.filter().saved()
                                 : context_.random.bytes(setting.capacity);
    const Outcome control = context_.attempt([&] { return load_and_use(good, filter.seed()); });
    if (control.status != Status::pass) return outcomes_.add(as_unrelated(control));
    const DamageVisitor visit = [&](const std::string& bytes, const std::string& damage) {
      if (is_fruitless()) return;
      Outcome outcome = context_.attempt([&] { return load_and_use(bytes, filter.seed()); },
                                         {.impatient = failures_.contains(Symptom::hang)});
      ++tried_;
      if (outcome.status == Status::skipped) outcomes_.add(outcome);
      if (outcome.status != Status::fail || failures_[outcome.failures[0].symptom]++ > 0) return;
      outcome.failures[0].example.insert(
          0, fmt::format("the bytes of a filter for {}, {}:\nf1 = load({}, seed {})\nuse f1",
                         describe(setting), damage, spell(bytes), filter.seed().to_hex()));
      outcome.failures[0].reduce_to({Condition::damaged_bytes});
      outcomes_.add(outcome);
    };
    for_each_overwrite(good, visit);
    if (sample == Sample::tiny) for_each_cut(good, visit);
  }

  Outcome result() {
    outcomes_.add(passed(fmt::format(
        "{}: {} refused, the rest safe to use{}", counted(tried_, "damaged file"),
        grouped(refused_),
        context_.traits().remote ? "; memory that it never touched was not measured" : "")));
    return outcomes_.result();
  }

 private:
  // A crash costs a process, and a hang its patience too.
  bool is_fruitless() {
    constexpr int kMostCrashes = 40, kMostHangs = 8, kMostOthers = 400;
    for (const auto& [symptom, count] : failures_) {
      if (symptom == Symptom::hang && count >= kMostHangs) return true;
      if (count >= (symptom == Symptom::crash ? kMostCrashes : kMostOthers)) return true;
    }
    return false;
  }

  Outcome load_and_use(const std::string& bytes, const Seed& seed) {
    const uint64_t peak = own_memory().peak_address_space;
    const std::unique_ptr<Instance> filter = guarded_->load(bytes, seed);
    const uint64_t taken = own_memory().peak_address_space - peak;
    require(taken < kFarTooMuchMemory, Symptom::memory, "loading {} allocated {} MiB",
            counted(bytes.size(), "damaged byte"), grouped(taken / kMebibyte));
    for (size_t i = 0; filter && context_.traits().has(Operation::remove) && i < stored_.size();
         ++i) {
      if (filter->contains_one(stored_[i])) filter->remove(stored_[i]);
    }
    if (filter) use_damaged(*guarded_, *filter);
    refused_ += filter ? 0 : 1;
    return {};
  }

  Context& context_;
  std::unique_ptr<Target> guarded_;
  Outcomes outcomes_;
  KeyList stored_;  // a few of the keys in the saved filter
  std::map<Symptom, int> failures_;
  uint64_t tried_ = 0, refused_ = 0;
};

Outcome damaged(Context& context) {
  skip_without(context, Operation::load);
  DamagedLoads loads(context);
  loads.try_all(DamagedLoads::Sample::tiny);
  loads.try_all(DamagedLoads::Sample::usual);
  // A full table of slots may save more, such as the key that it last evicted.
  if (context.traits().promised(WILT_SLOTS) && !context.traits().built_once()) {
    loads.try_all(DamagedLoads::Sample::overfilled);
  }
  return loads.result();
}

}  // namespace

std::vector<Check> save_checks() {
  return {
      {.id = "save.round-trip",
       .claim = "Saving stays within its room, and loading gives every key back",
       .cause = "The size is rounded on the way, or some state is not saved",
       .finds = {Symptom::lost_key, {Condition::save}},
       .run = round_trip},
      {.id = "save.fresh-process",
       .claim = "Another process loads the saved bytes and finds every key",
       .cause = "The hash has a salt, drawn once a process, that is not saved",
       .finds = {Symptom::lost_key, {Condition::save, Condition::other_process}},
       .run = fresh_process},
      {.id = "save.against",
       .claim = "Whatever the target or the version of `--against` saves, the other refuses or "
                "reads with every key",
       .cause = "The hash, the layout or the byte order differs, and the file does not say so: "
                "give the format a new number",
       .finds = {Symptom::lost_key, {Condition::save, Condition::other_version}},
       .run = exchange_saved_filters,
       .work = 2,
       .essential = true},
      {.id = "save.damaged",
       .claim = "Damaged bytes are refused, or give a filter that is safe to use, in little memory",
       .cause = "A size or count from the header is trusted: check it against 0 and the length",
       .finds = {Symptom::crash, {Condition::damaged_bytes}},
       .run = damaged,
       .work = 2},
  };
}

}  // namespace wilt
