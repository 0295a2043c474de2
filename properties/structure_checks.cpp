// The promised rate on keys with structure: the stored and the absent keys come from one series.
#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "wilt/base/text.h"
#include "wilt/checking/rates.h"
#include "wilt/properties/checks.h"

namespace wilt {
namespace {

// No instance uses more keys of a series than this.
constexpr int kIndexBits = 17;

// Appends key number `index` of the series that `base` picks. The bases are many, because with a
// fixed seed only fresh keys make a fresh instance.
struct Series {
  std::string name;
  std::function<void(uint64_t base, uint64_t index, std::string& key)> write;
};

std::vector<Series> counters(size_t key_size) {
  std::vector<Series> all;
  const auto add = [&](size_t width, uint64_t stride) {
    if (width < 4 ||
        static_cast<int>(std::bit_width(stride)) + kIndexBits > 8 * std::min<int>(width, 8))
      return;
    for (const bool big : {false, true}) {
      all.push_back({fmt::format("{}-byte {}-endian counters in steps of {}", width,
                                 big ? "big" : "little", grouped(stride)),
                     [=](uint64_t base, uint64_t index, std::string& key) {
                       // Half of the series start low, and so share their leading zeros.
                       const uint64_t value = (base >> (base % 2 * 32)) + index * stride;
                       key.append(bytes_of(value)).resize(width);
                       if (big) std::reverse(key.begin(), key.end());
                     }});
    }
  };
  const size_t width = key_size != 0 ? key_size : 8;
  for (const int shift : {0, 1, 3, 6, 8, 12, 16, 20, 24, 32, 40, 46})
    add(width, uint64_t{1} << shift);
  for (const uint64_t stride : {10, 1000, 1'000'000'007}) add(width, stride);
  if (key_size == 0) {
    for (const size_t other : {4, 16}) add(other, 1);
  }
  return all;
}

std::vector<Series> texts(size_t key_size) {
  std::vector<Series> all;
  if (key_size != 0) return all;
  const auto add = [&](const char* name, auto write) { all.push_back({name, write}); };
  const auto numbered = [&](const char* name, const std::string& before, const std::string& after) {
    add(name, [=](uint64_t base, uint64_t index, std::string& key) {
      const fmt::format_int digits((base >> 32) + index);
      key.append(before).append(digits.data(), digits.size()).append(after);
    });
  };
  numbered("decimal numbers", "", "");
  numbered("names like user:1234", "user:", "");
  numbered("e-mail addresses", "member", "@mail.example.org");
  numbered("URLs", "https://www.example.org/catalogue/items/", "/reviews?page=1");
  numbered("keys with a long shared prefix", std::string(300, 'p'), "");
  numbered("keys with a long shared suffix", "", std::string(300, 's'));
  numbered("keys that differ only in the middle", std::string(70, 'p'), std::string(70, 's'));
  add("time-ordered UUIDs", [](uint64_t base, uint64_t index, std::string& key) {
    key = fmt::format("{:08x}-{:04x}-11ef-8000-{:012x}", static_cast<uint32_t>(base + index),
                      base >> 48, base >> 16);
  });
  add("IPv4 addresses", [](uint64_t base, uint64_t index, std::string& key) {
    const auto ip = static_cast<uint32_t>(base + index);
    key = fmt::format("{}.{}.{}.{}", ip >> 24, ip >> 16 & 255, ip >> 8 & 255, ip & 255);
  });
  add("pairs of small numbers", [](uint64_t base, uint64_t index, std::string& key) {
    key.append(bytes_of((base >> 32) + index % 128))
        .append(bytes_of((base & 0xffffffff) + index / 128));
  });
  add("floating-point numbers", [](uint64_t base, uint64_t index, std::string& key) {
    key = bytes_of(std::bit_cast<uint64_t>(static_cast<double>((base >> 34) + index)));
  });
  return all;
}

// One filter of a series. In half of them the absent keys lie between the stored ones.
class SeriesTrial {
 public:
  SeriesTrial(Context& context, Setting setting, const Series& series)
      : subject(context.target, setting, context.random.seed()),
        series_(series),
        base_(context.random.next()),
        interleaved_(context.random.below(2) == 0) {
    KeyList keys;
    for (uint64_t i = 0; i < setting.capacity; ++i) append(keys, interleaved_ ? 2 * i : i);
    subject.add(keys);
    subject.seal();
  }

  Sample ask(uint64_t queries, std::string& example) {
    const uint64_t capacity = subject.setting().capacity;
    KeyList keys;
    for (; keys.size() < queries && capacity + asked_ < uint64_t{1} << kIndexBits; ++asked_) {
      append(keys, interleaved_ && asked_ < capacity ? 2 * asked_ + 1 : capacity + asked_);
    }
    const std::vector<uint8_t> answers = subject.filter().answers(keys);
    const size_t hits = answers.size() - std::count(answers.begin(), answers.end(), 0);
    if (hits > 0) {
      const Key hit =
          keys[std::find_if(answers.begin(), answers.end(), std::identity()) - answers.begin()];
      KeyList stored;
      append(stored, 0);
      example = fmt::format("with keys like {} stored, the absent {} got yes", show_key(stored[0]),
                            show_key(hit));
    }
    return {hits, keys.size()};
  }

  Subject subject;

 private:
  void append(KeyList& keys, uint64_t index) {
    key_.clear();
    series_.write(base_, index, key_);
    keys.push_back(key_);
  }

  const Series& series_;
  uint64_t base_;
  bool interleaved_;
  uint64_t asked_ = 0;
  std::string key_;
};

// Each series is judged on many small filters. A large one is dearer, so one instance screens for
// a fault that only size shows, and only a suspect is judged over many.
Outcome judge_series(Context& context, const std::vector<Series>& all) {
  const Setting small = nearest_setting(context, {300, 0.01});
  const Setting large = nearest_setting(context, {20'000, 1e-3});
  skip_unless(2 * std::max(small.capacity, large.capacity) <= uint64_t{1} << kIndexBits,
              "the target takes no small capacity");
  Verdicts verdicts;
  for (const Series& series : all) {
    context.trying("store and look up " + series.name);
    std::string example;
    const auto fails = [&](Setting setting, uint64_t most_instances) {
      const RateTest test{.promise = SeriesTrial(context, setting, series).subject.promise(),
                          .alpha = context.alpha / (2 * all.size()),
                          .least_instances = 64,
                          .most_instances = most_instances};
      const RateResult result = judge_mean(test, [&](uint64_t queries) {
        return SeriesTrial(context, setting, series).ask(queries, example);
      });
      return verdicts.add(
          fmt::format("at a capacity of {}, on {}", grouped(setting.capacity), series.name), result,
          example);
    };
    if (fails(small, 4000)) break;
    SeriesTrial screen(context, large, series);
    const RateResult result =
        judge_instance({.promise = screen.subject.promise(), .alpha = 1e-3},
                       [&](uint64_t queries) { return screen.ask(queries, example); });
    if (result.verdict == Verdict::broken && fails(large, 300)) break;
  }
  return verdicts.outcome();
}

auto on(std::vector<Series> (*series)(size_t key_size)) {
  return [=](Context& context) {
    return judge_series(context, series(context.target.traits().key_size));
  };
}

}  // namespace

std::vector<Check> structure_checks() {
  return {
      {.id = "rate.counters",
       .claim = "The mean rate holds on counters, at many strides and in both byte orders",
       .cause = "The hash is weak, or linear, on keys that differ in few bits: add a final mix",
       .run = on(counters)},
      {.id = "rate.names",
       .claim = "The mean rate holds on URLs, UUIDs, addresses and keys with long shared parts",
       .cause = "Part of the key is not hashed, or its parts are combined too simply",
       .run = on(texts)},
  };
}

}  // namespace wilt
