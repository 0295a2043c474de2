// wilt attack: what chosen keys do to a filter, beside the control with a secret seed.
#include "wilt/reports/attack.h"

#include <algorithm>
#include <memory>

#include <nlohmann/json.hpp>

#include "wilt/base/error.h"
#include "wilt/base/files.h"
#include "wilt/base/process/child.h"
#include "wilt/base/text.h"
#include "wilt/checking/keys/key_file.h"
#include "wilt/checking/statistics/ideal_filter.h"
#include "wilt/cli/command.h"
#include "wilt/reports/html.h"
#include "wilt/targets/catalog.h"

namespace wilt {
namespace {

constexpr char kDefaultAlphabet[] = "0123456789abcdefghijklmnopqrstuvwxyz";

struct Request {
  const Attack* attack = nullptr;
  std::string target;
  Goal goal{{100'000, 0.01}};
  CoreOverrides overrides;
  std::optional<Seed> seed;
  uint64_t run_seed = 0;
  std::string keys_path, victims_path, keys_out_path, html_path, json_path;
  std::vector<std::string> options;  // those that bear on the result, as they were typed
};

KeyList read_keys(const std::string& path, const Target& target) {
  return path.empty() ? KeyList() : read_key_file(path, target.traits().key_size);
}

void complete_goal(Request& request, const Target& target) {
  Goal& goal = request.goal;
  const std::string& name = request.attack->name;
  if (!request.victims_path.empty() && !request.attack->takes_victims) {
    throw Error(fmt::format("{} has no victims: leave out --victims, or use frame", name));
  }
  if (request.keys_path == "-" && request.victims_path == "-") {
    throw Error("--keys and --victims cannot both be standard input: put one in a file");
  }
  if (request.attack->inserts_whole_budget && goal.budget > goal.setting.capacity) {
    throw Error(fmt::format("a filter for {} keys cannot take --budget {}: raise --capacity",
                            grouped(goal.setting.capacity), *goal.budget));
  }
  if (!goal.shape.prefix.empty() && goal.shape.alphabet.empty()) {
    goal.shape.alphabet = kDefaultAlphabet;
  }
  goal.ordinary = read_keys(request.keys_path, target);
  goal.victims = read_keys(request.victims_path, target);
}

std::string html_text(const Request& request, const std::string& title, const std::string& replay,
                      const Damage& damage) {
  Figures figures = damage.figures;
  if (damage.layout && damage.layout->block_bits != 0 && !figures.honest_fills.empty()) {
    const double load =
        static_cast<double>(request.goal.setting.capacity) / damage.layout->blocks();
    figures.ideal_fills = fill_distribution(figures.block_bits, load, damage.layout->probes);
  }
  return attack_page(title, report_lines(*request.attack, damage, request.goal.setting), replay,
                     figures);
}

std::string json_text(const Request& request, const std::string& seed, const Damage& damage) {
  const Attack& attack = *request.attack;
  const Plan& plan = damage.plan;
  nlohmann::ordered_json json = {{"attack", attack.name},
                                 {"target", printable(request.target)},
                                 {"capacity", request.goal.setting.capacity},
                                 {"rate", request.goal.setting.rate},
                                 {"seed", seed},
                                 {"run_seed", request.run_seed},
                                 {"rung", name_of(plan.method)},
                                 {"keys", attack.count(plan)},
                                 {"cpu_seconds", damage.seconds},
                                 {"honest_rate", damage.honest.rate()},
                                 {"attacked_rate", damage.attacked.rate()},
                                 {"control_rate", damage.control.rate()},
                                 {"queries", damage.attacked.queries},
                                 {"summary", verdict(attack, damage)},
                                 {"notes", plan.notes}};
  if (plan.ceiling) json["ceiling"] = *plan.ceiling;
  if (plan.least_keys) json["least_keys"] = *plan.least_keys;
  if (const auto rate = one_percent_rate(damage, request.goal.setting))
    json["one_percent_rate"] = *rate;
  if (const std::optional<Layout> layout = damage.layout) {
    json["layout"] = {
        {"bits", layout->bits}, {"block_bits", layout->block_bits}, {"probes", layout->probes}};
  }
  for (size_t i = 0; i < damage.figures.budgets.size(); ++i) {
    json["damage"].push_back({{"budget", static_cast<uint64_t>(damage.figures.budgets[i])},
                              {"rate", damage.figures.damage[i]}});
  }
  return json.dump(2) + '\n';
}

int run(Request& request) try {
  const std::unique_ptr<Target> target = open_target(request.target, request.overrides);
  complete_goal(request, *target);
  const Attack& attack = *request.attack;
  if (!accepts(*target, request.goal.setting)) {
    throw Error(fmt::format("{} refuses {}: choose another --capacity or --rate", request.target,
                            describe(request.goal.setting)));
  }
  Random random(request.run_seed, attack.name);
  const Seed seed = request.seed.value_or(draw_seed(random));
  const Damage damage = measure_attack(attack, *target, request.goal, seed, random);

  const uint64_t capacity = request.goal.setting.capacity;
  const std::string title = fmt::format(
      "{} on {}, {}", attack.name, printable(request.target),
      request.overrides.bits_per_key ? fmt::format("{} keys at {} bits each", grouped(capacity),
                                                   *request.overrides.bits_per_key)
                                     : describe(request.goal.setting));
  const std::string seed_text = to_hex(bytes_of(seed.bytes()));
  const bool piped =
      request.json_path == "-" || request.html_path == "-" || request.keys_out_path == "-";
  fmt::print(piped ? stderr : stdout, "{}filter seed {}, run seed {}\n",
             report_text(title, attack, damage, request.goal.setting, !piped && use_colour()),
             seed_text, request.run_seed);

  std::vector<std::string> replay = {"wilt",       "attack",
                                     attack.name,  request.target,
                                     "--run-seed", std::to_string(request.run_seed)};
  replay.insert(replay.end(), request.options.begin(), request.options.end());
  if (!request.keys_out_path.empty()) {
    write_file(request.keys_out_path, format_keys(attack.chosen(damage.plan)));
  }
  if (!request.json_path.empty())
    write_file(request.json_path, json_text(request, seed_text, damage));
  if (!request.html_path.empty()) {
    write_file(request.html_path, html_text(request, title, shell_command(replay), damage));
  }
  return 0;
} catch (const Skip& skip) {
  throw Error(fmt::format("{} cannot work on {}: {}. That does not show it safe",
                          request.attack->name, request.target, skip.what()));
} catch (const Violation& violation) {
  throw Error(fmt::format("{} broke the contract: {}; run `wilt audit` on it", request.target,
                          violation.what()));
}

std::string parse_alphabet(const std::string& text) {
  if (text.empty() || std::any_of(text.begin(), text.end(), [](uint8_t c) { return c > 127; })) {
    throw Error("list the ASCII characters that keys may hold, such as 0-9a-f");
  }
  std::string letters;
  for (size_t i = 0; i < text.size(); ++i) {
    letters += text[i];
    const std::string range = text.substr(i, 3);
    for (const std::string_view kind : {"09", "az", "AZ"}) {
      if (range.size() < 3 || range[1] != '-') break;
      if (range[0] < kind[0] || range[0] >= range[2] || range[2] > kind[1]) continue;
      for (char c = range[0]; c < range[2];) letters += ++c;
      i += 2;
    }
  }
  return letters;
}

}  // namespace

Command attack_command() {
  const auto request = std::make_shared<Request>();
  const auto into = [&](const char* name, const char* value, const char* help, auto& field,
                        auto parse) {
    return Option{name, value, help, [=, &field](const std::string& text) {
                    field = parse(text);
                    request->options.insert(request->options.end(), {name, text});
                  }};
  };
  const auto count = [](uint64_t least, uint64_t most) {
    return [=](const std::string& text) { return parse_count(text, least, most); };
  };
  const auto as_is = [](const std::string& text) { return text; };
  Goal& goal = request->goal;
  CoreOverrides& core = request->overrides;
  return {
      "attack",
      "Show what chosen keys do to a filter",
      "wilt attack pollute rocksdb --keys-out keys.txt --html pollute.html\n"
      "wilt attack flood blocked --seed 000102030405060708090a0b0c0d0e0f\n"
      "wilt attack frame ./mine.so --victims victims.txt --prefix user: --length 11",
      {{"NAME", "", "One of " + attack_names(),
        [=](const std::string& text) { request->attack = &attack_named(text); }, Option::required},
       {"TARGET", "", "See `wilt targets`",
        [=](const std::string& text) { request->target = text; }, Option::required},
       into("--capacity", "N", "The keys in the filter (default: 100,000)", goal.setting.capacity,
            count(1, kMostFileKeys)),
       into("--rate", "P", "The rate that it promises (default: 0.01)", goal.setting.rate,
            parse_rate),
       into("--seed", "HEX", "Its seed, which the attacker knows (default: random)", request->seed,
            parse_seed),
       into("--budget", "N", "The most keys to choose (pollute's default: the capacity)",
            goal.budget, count(1, kMostFileKeys)),
       into("--keys", "FILE", "The ordinary keys that fill the rest (default: random)",
            request->keys_path, as_is),
       into("--victims", "FILE", "The keys to frame (default: random)", request->victims_path,
            as_is),
       into("--prefix", "TEXT", "Chosen keys start with this", goal.shape.prefix, as_is),
       into("--length", "N", "Their length in bytes, the prefix included", goal.shape.length,
            count(1, 1024)),
       into("--alphabet", "TEXT",
            "Their characters (default: 0-9 and a-z after a prefix, else any)", goal.shape.alphabet,
            parse_alphabet),
       into("--bits-per-key", "B", "Size a core design by this instead of by rate",
            core.bits_per_key, [](const std::string& text) { return parse_number(text, 1, 256); }),
       into("--block-bits", "W", "The width of its blocks", core.block_bits, count(256, 4096)),
       into("--hashes", "K", "The bits that a key sets in it", core.probes, count(1, 64)),
       output_option("--keys-out", "Write the chosen keys", request->keys_out_path),
       output_option("--html", "Write the result as one page", request->html_path),
       json_option(request->json_path),
       run_seed_option(request->run_seed)},
      [=] {
        return run_in_fork(
            [&] { return run(*request); },
            [](Ending ending) -> int {
              throw Error(fmt::format("the target {}: `wilt audit` shows where", describe(ending)));
            });
      }};
}

}  // namespace wilt
