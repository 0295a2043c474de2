#include "wilt/targets/catalog.h"

#include <algorithm>

#include <fmt/format.h>

#include "wilt/base/error.h"
#include "wilt/targets/libraries/libraries.h"
#include "wilt/targets/pipe/pipe_target.h"
#include "wilt/targets/plugin/plugin_target.h"
#include "wilt/targets/violation.h"
#include "wilt/targets/zoo/zoo.h"

namespace wilt {
namespace {

bool has(const std::vector<std::string>& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

std::string known_options(const std::string& name) {
  for (const Library& library : libraries()) {
    if (library.name == name) return library.options;
  }
  return "";
}

std::unique_ptr<Target> open_plain(const std::string& name, const CoreOverrides& overrides) {
  using Kind = TargetName::Kind;
  const TargetName parsed = parse_target_name(name);
  if (parsed.kind == Kind::core) return core_target(parsed.what, parsed.hash, overrides);
  if (overrides.any()) {
    throw Error("--bits-per-key, --block-bits and --hashes apply only to core designs: use --rate" +
                or_its_options(name));
  }
  if (parsed.kind == Kind::library) return open_library(parsed.what);
  if (parsed.kind == Kind::zoo) return plugin_target(name, find_specimen(parsed.what)->resolve);
  if (parsed.kind == Kind::pipe) return open_pipe(parsed.what);
  return open_plugin(parsed.what);
}

void configure(Target& target, const std::string& name, const std::string& option) try {
  if (!target.traits().has(Operation::configure)) {
    const TargetName::Kind kind = parse_target_name(name).kind;
    const bool is_users = kind == TargetName::Kind::plugin || kind == TargetName::Kind::pipe;
    throw Error(fmt::format(
        "--set {}: {} has no options: leave it out{}", option, name,
        is_users ? ", or add " + target.traits().function_name(Operation::configure) : ""));
  }
  const size_t equals = option.find('=');
  if (target.configure(option.substr(0, equals), option.substr(equals + 1))) return;
  const std::string options = known_options(name);
  throw Error(
      fmt::format("--set {}: {} does not understand that: {}", option, name,
                  options.empty() ? "check the name and the value" : "it takes " + options));
} catch (const Violation& fault) {
  throw Error(fmt::format("--set {}: {}", option, fault.what()));
}

}  // namespace

bool is_plugin_path(std::string_view name) {
  const size_t version = name.find_last_not_of("0123456789.") + 1;
  return name.substr(0, version).ends_with(".so") &&
         (version == name.size() || name[version] == '.');
}

TargetName parse_target_name(const std::string& name) {
  using Kind = TargetName::Kind;
  const size_t colon = name.find(':');
  const std::string head = name == "wilt" ? "blocked" : name.substr(0, colon);
  const std::string tail = colon == std::string::npos ? "" : name.substr(colon + 1);

  if (head == "pipe") {
    if (tail.empty()) throw Error("pipe: needs a command, as in 'pipe:python3 server.py'");
    return {Kind::pipe, tail};
  }
  if (is_plugin_path(name)) return {Kind::plugin, name};
  if (head == "zoo" && find_specimen(tail) != nullptr) return {Kind::zoo, tail};
  for (const Library& library : libraries()) {
    if (library.name == name) return {Kind::library, name};
  }
  if (has(core_target_names(), head)) {
    const std::vector<std::string> hashes = core_hash_names();
    if (colon == std::string::npos) return {Kind::core, head, hashes.front()};
    if (has(hashes, tail)) return {Kind::core, head, tail};
    throw Error(fmt::format("unknown hash '{}': choose one of {}", tail, fmt::join(hashes, ", ")));
  }
  throw Error(
      fmt::format("unknown target '{}': `wilt targets` lists them; a plugin ends in .so, and a "
                  "program is pipe:COMMAND",
                  name));
}

std::unique_ptr<Target> open_target(const std::string& name, const CoreOverrides& overrides,
                                    const TargetOptions& options) {
  std::unique_ptr<Target> target = open_plain(name, overrides);
  for (const std::string& option : options) configure(*target, name, option);
  return target;
}

std::string or_its_options(const std::string& name) {
  const std::string options = known_options(name);
  return options.empty() ? "" : ", or size it with --set, which takes " + options;
}

}  // namespace wilt
