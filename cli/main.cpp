// Parses the command line, and turns every error into one line and exit status 2.
#include <cstdio>
#include <filesystem>
#include <map>

#include <CLI/CLI.hpp>

#include "wilt/audit/isolation/check_process.h"
#include "wilt/base/error.h"
#include "wilt/base/text.h"
#include "wilt/cli/command.h"
#include "wilt/targets/catalog.h"

namespace wilt {
namespace {

// The option that first named each file.
using Files = std::map<std::filesystem::path, const Parameter*>;

void claim_file(Files& files, const Parameter& option, const std::string& path) {
  std::error_code ignored;
  if (path == "-" ? !option.writes : std::filesystem::is_other(path, ignored)) return;
  const auto [first, fresh] = files.emplace(
      std::filesystem::weakly_canonical(std::filesystem::absolute(path), ignored), &option);
  if (!fresh && (option.writes || first->second->writes)) {
    throw Error(fmt::format("{} names the same file: choose another path", first->second->name));
  }
}

void add_option(CLI::App& app, const Parameter& option, Files& files) {
  const auto set = [&option, &files](const std::string& value) {
    try {
      option.set(value);
      if (option.value == "FILE" && !value.empty()) claim_file(files, option, value);
    } catch (const Error& error) {
      if (!option.name.starts_with('-')) throw;
      throw Error(fmt::format("{} {}: {}", option.name, value, error.what()));
    }
  };
  if (option.name.starts_with('-') && option.value.empty()) {
    app.add_flag_callback(
        option.name, [set] { set(""); }, option.help);
  } else if (option.use == Parameter::repeated) {
    const auto set_each = [set](const std::vector<std::string>& values) {
      std::for_each(values.begin(), values.end(), set);
    };
    app.add_option_function<std::vector<std::string>>(option.name, set_each, option.help)
        ->option_text(option.value + ",...")
        ->delimiter(',')
        ->allow_extra_args(false);
  } else {
    app.add_option_function<std::string>(option.name, set, option.help)
        ->option_text(option.value.empty() ? " " : option.value)
        ->required(option.use == Parameter::required);
  }
}

int run(int argc, char** argv) {
  const std::vector<Command> commands = {targets_command(), checks_command(), audit_command(),
                                         attack_command(),  demo_command(),   fuzz_command(),
                                         size_command(),    measure_command()};
  CLI::App app("Tests whether an approximate-membership filter keeps its promises.", "wilt");
  app.set_version_flag("--version", "wilt " WILT_VERSION);
  app.footer(
      "Exit status: 0 nothing found, 1 findings, 2 could not run.\n`wilt COMMAND --help` has "
      "examples.");
  app.require_subcommand(0, 1);
  Files files;
  for (const Command& command : commands) {
    CLI::App* sub =
        app.add_subcommand(command.name, command.summary)->footer("Examples:\n" + command.examples);
    for (const Parameter& option : command.parameters) add_option(*sub, option, files);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    const auto chosen = app.get_subcommands();
    if (chosen.empty() && argc > 1)
      throw Error(fmt::format("there is no command '{}': see `wilt --help`", argv[1]));
    throw Error(fmt::format("{}: see `wilt {} --help`", error.what(), chosen.at(0)->get_name()));
  }
  for (const Command& command : commands) {
    if (app.got_subcommand(command.name)) return command.run();
  }
  std::fputs(app.help().c_str(), stderr);
  return 2;
}

}  // namespace
}  // namespace wilt

int main(int argc, char** argv) {
  if (const auto target = wilt::requested_target())
    wilt::serve_check([&] { return wilt::open_target(*target); });
  try {
    return wilt::run(argc, argv);
  } catch (const std::exception& error) {
    std::fflush(stdout);
    fmt::print(stderr, "wilt: {}\n", wilt::printable(error.what()));
    return 2;
  }
}
