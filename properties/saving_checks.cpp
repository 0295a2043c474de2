// Saved bytes that are loaded in another process, or after damage.
#include <chrono>
#include <cstdlib>
#include <thread>

#include "wilt/base/process/memory.h"
#include "wilt/base/text.h"
#include "wilt/checking/rates.h"
#include "wilt/properties/checks.h"
#include "wilt/properties/model/guard_pages.h"
#include "wilt/properties/model/model.h"

namespace wilt {
namespace {

Outcome fresh_process(Context& context) {
  const Traits& traits = context.target.traits();
  skip_unless(traits.saves && traits.loads, "needs wilt_save and wilt_load");
  // Both processes draw the same seed and keys.
  const Seed seed = context.random.seed();
  KeyStream keys(traits, context.random);
  Subject subject(context.target, nearest_setting(context, {1000, 0.01}), seed);

  if (context.note.empty()) {
    const uint64_t stored = subject.add(keys, subject.setting().capacity);
    subject.seal();
    const std::string note = fmt::format("{} {}", stored, to_hex(subject.filter().saved()));
    // The next process starts in another second, in case a salt comes from the clock.
    const auto now = std::chrono::system_clock::now();
    std::this_thread::sleep_until(std::chrono::ceil<std::chrono::seconds>(now) +
                                  std::chrono::milliseconds(10));
    context.hand_over(note);
    std::_Exit(0);
  }
  const std::string bytes = *from_hex(context.note.substr(context.note.find(' ') + 1));
  std::unique_ptr<Instance> loaded = context.target.load(bytes, seed);
  require(loaded != nullptr, "refused to load what another process saved");
  subject.replace(std::move(loaded));
  const uint64_t stored = std::stoull(context.note), found = subject.hits(keys, stored);
  require(found == stored, "lost {} of {} keys that another process saved", grouped(stored - found),
          grouped(stored));
  return {Status::pass, fmt::format("{} keys found again", grouped(stored))};
}

using Visit = std::function<void(const std::string& bytes, const std::string& damage)>;

std::string overwritten(std::string bytes, size_t at, size_t width, char fill) {
  for (size_t i = at; i < at + width && i < bytes.size(); ++i) bytes[i] = fill;
  return bytes;
}

// Cut files, also with fields zeroed to match, as in the saved form of a filter of no bits.
void each_cut(const std::string& good, const Visit& visit) {
  for (size_t size = 0; size < good.size(); ++size) {
    if (size > kHeaderBytes && size + 16 < good.size() && size % (good.size() / 16) != 0) continue;
    const std::string cut = good.substr(0, size), what = fmt::format("cut to {} bytes", size);
    visit(cut, what);
    for (size_t at = 0; at < size && size <= kHeaderBytes; at += size % 4 == 0 ? 4 : 1) {
      for (const size_t width : {4, 8, 16, 64}) {
        if (width == 4 || at + width / 2 < size) {
          visit(overwritten(cut, at, width, 0),
                fmt::format("{}, with {} zeroed at {}", what, width, at));
        }
      }
    }
  }
}

void each_change(const std::string& good, const Visit& visit) {
  for (size_t at = 0; at < good.size(); ++at) {
    if (at >= kHeaderBytes && at + kHeaderBytes / 3 < good.size()) continue;
    for (int bit = 0; bit < 8; ++bit) {
      visit(overwritten(good, at, 1, static_cast<char>(good[at] ^ 1 << bit)),
            fmt::format("with bit {} of byte {} flipped", bit, at));
    }
    for (const size_t width : {1, 2, 4, 8}) {
      for (const char fill : {'\x00', '\x7f', '\xff'}) {
        visit(overwritten(good, at, width, fill),
              fmt::format("with {} bytes at {} set to 0x{:02x}", width, at,
                          static_cast<uint8_t>(fill)));
      }
    }
  }
  for (const char fill : {'\x00', '\xff'}) {
    visit(good + std::string(9, fill), "with 9 bytes appended");
    for (size_t kept = 0; kept <= kHeaderBytes; kept += 4) {
      visit(
          overwritten(good, kept, good.size(), fill),
          fmt::format("with all after byte {} set to 0x{:02x}", kept, static_cast<uint8_t>(fill)));
    }
  }
}

Outcome damaged(Context& context) {
  const Traits& traits = context.target.traits();
  skip_unless(traits.loads, "needs wilt_load");
  const std::unique_ptr<Target> target = guarded(context.target);
  const Seed seed = context.random.seed();
  uint64_t tried = 0, accepted = 0;

  for (const uint64_t capacity : {30, 1000}) {
    Subject subject(context.target, nearest_setting(context, {capacity, 0.01}), seed);
    KeyStream keys(traits, context.random);
    subject.add(keys, subject.setting().capacity);
    subject.seal();
    const std::string good =
        traits.saves ? subject.filter().saved() : context.random.bytes(capacity);
    const uint64_t peak = peak_address_space();
    const Visit visit = [&](const std::string& bytes, const std::string& damage) {
      context.trying(fmt::format("save a filter for {}\nload it {}: {}\nuse it",
                                 describe(subject.setting()), damage, show_key(bytes)));
      const std::unique_ptr<Instance> filter = target->load(bytes, seed);
      if (filter) use_damaged(*target, *filter);
      ++tried;
      accepted += filter ? 1 : 0;
      const uint64_t taken = peak_address_space() - peak;
      require(taken < kFarTooMuch, "loading {} damaged bytes allocated {}", grouped(bytes.size()),
              grouped(taken));
    };
    each_change(good, visit);
    if (capacity == 30) each_cut(good, visit);
  }
  return {Status::pass, fmt::format("{} damaged files: {} refused, the rest safe to use{}",
                                    grouped(tried), grouped(tried - accepted),
                                    traits.remote ? "; its memory was not measured" : "")};
}

}  // namespace

std::vector<Check> saving_checks() {
  return {
      {.id = "save.fresh-process",
       .claim = "Another process loads the saved bytes and finds every key",
       .cause = "The hash has a salt, drawn once a process, that is not saved",
       .run = fresh_process},
      {.id = "save.damaged",
       .claim = "Damaged bytes are refused, or give a filter that is safe to use, in little memory",
       .cause = "A size or count from the header is trusted: check it against 0 and the length",
       .run = damaged},
  };
}

}  // namespace wilt
