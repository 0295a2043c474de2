// Parses the command line, and turns every error into one line and exit status 2.
#include <algorithm>
#include <cstdio>

#include <CLI/CLI.hpp>

#include "wilt/audit/isolation/check_process.h"
#include "wilt/base/error.h"
#include "wilt/base/files.h"
#include "wilt/base/text.h"
#include "wilt/cli/command.h"
#include "wilt/cli/outputs.h"
#include "wilt/targets/catalog.h"
#include "wilt/targets/other_version.h"

namespace wilt {
namespace {

void add_parameter(CLI::App& app, const Parameter& parameter) {
  const auto set = [&parameter](const std::string& value) {
    try {
      parameter.set(value);
    } catch (const Error& error) {
      if (!parameter.name.starts_with('-')) throw;
      throw Error(fmt::format("{} {}: {}", parameter.name, value, error.what()));
    }
  };
  const auto set_each = [set](const std::vector<std::string>& values) {
    std::for_each(values.begin(), values.end(), set);
  };
  if (parameter.name.starts_with('-') && parameter.value.empty()) {
    app.add_flag_callback(
        parameter.name, [set] { set(""); }, parameter.help);
  } else if (parameter.use == Parameter::many) {
    const bool is_positional = parameter.value.empty();
    app.add_option_function<std::vector<std::string>>(parameter.name, set_each, parameter.help)
        ->option_text(is_positional ? "..." : parameter.value)
        ->required(is_positional)
        ->allow_extra_args(is_positional);
  } else if (parameter.use == Parameter::repeated || parameter.use == Parameter::numbers) {
    app.add_option_function<std::vector<std::string>>(parameter.name, set_each, parameter.help)
        ->option_text(parameter.value + ",...")
        ->delimiter(parameter.use == Parameter::repeated ? ',' : '\0')
        ->allow_extra_args(false);
  } else {
    app.add_option_function<std::string>(parameter.name, set, parameter.help)
        ->option_text(parameter.value.empty() ? " " : parameter.value)
        ->required(parameter.use == Parameter::required);
  }
}

bool asks_for_help(const std::string& word) { return word == "--help" || word == "-h"; }

int run(int argc, char** argv) {
  const std::vector<Command> commands = {targets_command(), checks_command(),  audit_command(),
                                         attack_command(),  inspect_command(), demo_command(),
                                         fuzz_command(),    size_command(),    measure_command()};
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (std::none_of(words.begin(), words.end(), asks_for_help)) prepare_outputs(commands, words);

  CLI::App app("Tests whether an approximate-membership filter keeps its promises.", "wilt");
  app.set_version_flag("--version", "wilt " WILT_VERSION);
  app.footer(
      "Exit status: 0 nothing found, 1 findings, 2 could not run.\n`wilt COMMAND --help` has "
      "examples.");
  app.require_subcommand(0, 1);
  for (const Command& command : commands) {
    CLI::App* sub =
        app.add_subcommand(command.name, command.summary)->footer("Examples:\n" + command.examples);
    for (const Parameter& parameter : command.parameters) add_parameter(*sub, parameter);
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
  wilt::serve_other_version_if_asked(argc, argv);
  if (const auto target = wilt::requested_target()) {
    wilt::serve_check([&](const auto& options) { return wilt::open_target(*target, {}, options); });
  }
  wilt::make_write_errors_visible();
  try {
    const int status = wilt::run(argc, argv);
    wilt::write_stream(stdout, "");  // flushes it, and throws if any earlier write failed
    return status;
  } catch (const std::exception& error) {
    std::fflush(stdout);
    std::fprintf(stderr, "wilt: %s\n", wilt::printable(error.what()).c_str());
    return 2;
  }
}
