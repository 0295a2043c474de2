// wilt attack: what chosen keys do to a filter, beside the control with a secret seed.
#include "wilt/reports/attack.h"

#include <algorithm>
#include <memory>

#include "wilt/audit/isolation/watched_fork.h"
#include "wilt/base/error.h"
#include "wilt/base/files.h"
#include "wilt/base/text.h"
#include "wilt/checking/keys/key_file.h"
#include "wilt/cli/command.h"
#include "wilt/cli/progress_line.h"
#include "wilt/targets/catalog.h"

namespace wilt {
namespace {

constexpr char kDefaultAlphabet[] = "0123456789abcdefghijklmnopqrstuvwxyz";

struct AttackArguments {
  const Attack* attack = nullptr;
  std::string target;
  TargetOptions target_options;
  Goal goal{{100'000, 0.01}};
  std::optional<double> rate;
  CoreOverrides overrides;
  std::optional<Seed> seed;
  uint64_t run_seed = 0;
  std::string keys_path, victims_path, keys_out_path, html_path, json_path;
  std::vector<std::string> options;  // the others that bear on the result, as they were typed
};

KeyList read_keys(const std::string& path, const Target& target) {
  return path.empty() ? KeyList() : read_keys_for(target.traits(), path);
}

void complete_goal(AttackArguments& arguments, const Target& target) {
  Goal& goal = arguments.goal;
  const std::string& name = arguments.attack->name;
  if (!arguments.victims_path.empty() && !arguments.attack->takes_victims) {
    throw Error(fmt::format("{} has no victims: leave out --victims, or use frame or erase", name));
  }
  if (parse_key_source(arguments.keys_path).path == "-" &&
      parse_key_source(arguments.victims_path).path == "-") {
    throw Error("--keys and --victims cannot both be standard input: put one in a file");
  }
  if (arguments.attack->inserts_whole_budget && goal.budget > goal.setting.capacity) {
    throw Error(fmt::format("a filter for {} keys cannot take --budget {}: raise --capacity",
                            grouped(goal.setting.capacity), *goal.budget));
  }
  if (arguments.rate && arguments.overrides.bits_per_key) {
    throw Error("--rate and --bits-per-key each set the filter's size: give only one");
  }
  if (arguments.rate) goal.setting.rate = *arguments.rate;
  if (!goal.shape.prefix.empty() && goal.shape.alphabet.empty()) {
    goal.shape.alphabet = kDefaultAlphabet;
  }
  goal.ordinary = read_keys(arguments.keys_path, target);
  goal.victims = read_keys(arguments.victims_path, target);
}

std::vector<std::string> replay_words(const AttackArguments& arguments) {
  std::vector<std::string> words = {
      "wilt",           "attack",     arguments.attack->name,
      arguments.target, "--run-seed", std::to_string(arguments.run_seed)};
  add_set_words(words, arguments.target_options);
  words.insert(words.end(), arguments.options.begin(), arguments.options.end());
  if (!arguments.keys_path.empty()) words.insert(words.end(), {"--keys", arguments.keys_path});
  if (!arguments.victims_path.empty())
    words.insert(words.end(), {"--victims", arguments.victims_path});
  return words;
}

int run(AttackArguments& arguments, Watch& watch) try {
  const std::unique_ptr<Target> opened =
      open_target(arguments.target, arguments.overrides, arguments.target_options);
  const std::unique_ptr<Target> target = watched(*opened, watch);
  complete_goal(arguments, *target);
  const Attack& attack = *arguments.attack;
  if (!accepts(*target, arguments.goal.setting)) {
    throw Error(fmt::format("{} refuses {}: choose another --capacity or --rate{}",
                            arguments.target, describe(arguments.goal.setting),
                            or_its_options(arguments.target)));
  }
  std::optional<StageLine> stage(std::in_place);
  arguments.goal.show_progress = [&](const std::string& text) { stage->set(text); };
  Random random(arguments.run_seed, attack.name);
  const Seed seed = arguments.seed.value_or(draw_seed(random));
  AttackReport report{.attack = &attack,
                      .target = arguments.target,
                      .setting = arguments.goal.setting,
                      .bits_per_key = arguments.overrides.bits_per_key,
                      .seed = seed,
                      .run_seed = arguments.run_seed,
                      .replay = replay_words(arguments),
                      .damage = measure_attack(attack, *target, arguments.goal, seed, random),
                      .options = arguments.target_options,
                      .has_own_rate = target->traits().has(Operation::rate)};
  report.wasted_reads = measure_wasted_reads(*target, arguments.goal, report.damage, seed, random);
  if (!arguments.html_path.empty() && hurts(report.damage.control, report.damage.baseline)) {
    report.with_keyed_tag =
        measure_with_keyed_tag(attack, *target, arguments.goal, report.damage, random);
  }
  stage.reset();

  if (!arguments.keys_out_path.empty()) {
    write_file(arguments.keys_out_path, format_keys(attack.chosen(report.damage.plan)));
  }
  if (!arguments.json_path.empty()) write_file(arguments.json_path, to_json(report));
  if (!arguments.html_path.empty()) write_file(arguments.html_path, to_html(report));
  FILE* out = stream_beside({arguments.json_path, arguments.html_path, arguments.keys_out_path});
  write_stream(out, to_text(report, use_colour(out)));
  return 0;
} catch (const Skip& skip) {
  throw Error(fmt::format("{} cannot work on {}: {}. That does not show it safe",
                          arguments.attack->name, arguments.target, skip.what()));
} catch (const Violation& violation) {
  throw Error(fmt::format("{} broke the contract: {}; run `wilt audit` on it", arguments.target,
                          violation.what()));
}

// "a-f" is a range, as are "0-9" and "A-Z". In "9-a" or "+-/", the dash is itself.
bool starts_with_range(std::string_view text) {
  if (text.size() < 3 || text[1] != '-' || text[0] >= text[2]) return false;
  const auto lies_in = [&](char first, char last) { return first <= text[0] && text[2] <= last; };
  return lies_in('0', '9') || lies_in('a', 'z') || lies_in('A', 'Z');
}

std::string parse_alphabet(const std::string& text) {
  if (text.empty() ||
      std::any_of(text.begin(), text.end(), [](char c) { return isascii(c) == 0; })) {
    throw Error("list the ASCII characters that keys may hold, such as 0-9a-f");
  }
  std::string letters;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view item = rest.substr(0, starts_with_range(rest) ? 3 : 1);
    for (int step = 0; step <= item.back() - item.front(); ++step) {
      letters += static_cast<char>(item.front() + step);
    }
    rest.remove_prefix(item.size());
  }
  return letters;
}

}  // namespace

Command attack_command() {
  const auto arguments = std::make_shared<AttackArguments>();
  const auto into = [&](const char* name, const char* value, const char* help, auto& field,
                        auto parse) {
    return Parameter{name, value, help, [=, &field](const std::string& text) {
                       field = parse(text);
                       arguments->options.insert(arguments->options.end(), {name, text});
                     }};
  };
  const auto count = [](uint64_t least, uint64_t most) {
    return [=](const std::string& text) { return parse_count(text, least, most); };
  };
  const auto as_is = [](const std::string& text) { return text; };
  Goal& goal = arguments->goal;
  CoreOverrides& core = arguments->overrides;
  return {
      "attack",
      "Show what chosen keys do to a filter",
      "wilt attack pollute rocksdb --set bits=16 --keys-out keys.txt --html pollute.html\n"
      "wilt attack flood blocked --seed 000102030405060708090a0b0c0d0e0f\n"
      "wilt attack jam ./cuckoo.so --keys-out keys.txt\n"
      "wilt attack frame ./mine.so --victims victims.txt --prefix user: --length 11",
      {{"NAME", "", "One of " + attack_names(),
        [=](const std::string& text) { arguments->attack = &attack_named(text); },
        Parameter::required},
       {"TARGET", "", "See `wilt targets`",
        [=](const std::string& text) { arguments->target = text; }, Parameter::required},
       set_option(arguments->target_options),
       into("--capacity", "N", "The keys in the filter (default: 100,000)", goal.setting.capacity,
            count(1, kMostFileKeys)),
       into("--rate", "P", "The rate that it promises (default: 0.01)", arguments->rate,
            parse_rate),
       into("--seed", "HEX", "Its seed, which the attacker knows (default: random)",
            arguments->seed, parse_seed),
       into("--budget", "N", "The most keys to choose (pollute's default: the capacity)",
            goal.budget, count(1, kMostFileKeys)),
       input_option("--keys", "The ordinary keys that fill the rest (default: random)",
                    arguments->keys_path),
       input_option("--victims", "The keys to frame or erase (default: random)",
                    arguments->victims_path),
       into("--prefix", "TEXT", "Chosen keys start with this", goal.shape.prefix, as_is),
       into("--length", "N", "Their length in bytes, the prefix included", goal.shape.length,
            count(1, kLongestCraftedKey)),
       into("--alphabet", "TEXT",
            "Their characters (default: 0-9 and a-z after a prefix, else any)", goal.shape.alphabet,
            parse_alphabet),
       into("--bits-per-key", "B", "Size a core design by this instead of by rate",
            core.bits_per_key,
            [](const std::string& text) { return parse_number(text, 1, kMostBitsPerKey); }),
       into("--block-bits", "W", "The width of its blocks", core.block_bits,
            count(kLeastBlockBits, kMostBlockBits)),
       into("--hashes", "K", "The bits that a key sets in it", core.probes, count(1, kMostHashes)),
       output_option("--keys-out", "Write the chosen keys", arguments->keys_out_path),
       output_option("--html", "Write the result as one page", arguments->html_path),
       json_option(arguments->json_path),
       run_seed_option(arguments->run_seed)},
      [=] {
        const ProgressLine cleared_after_a_crash;
        return run_watched([&](Watch& watch) { return run(*arguments, watch); });
      }};
}

}  // namespace wilt
