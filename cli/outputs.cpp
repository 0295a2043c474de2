#include "wilt/cli/outputs.h"

#include <algorithm>
#include <fstream>

#include <unistd.h>

#include "wilt/base/error.h"
#include "wilt/base/files.h"
#include "wilt/base/text.h"
#include "wilt/checking/keys/key_file.h"
#include "wilt/targets/catalog.h"

namespace wilt {
namespace {

namespace fs = std::filesystem;

struct NamedFile {
  std::string named_by;  // "--json", or "the target"
  std::string path;
};

struct NamedFiles {
  std::vector<NamedFile> inputs, outputs;
  std::vector<std::string> modules;  // bare words of a pipe's command, as in "python3 -m server"
};

// Of any command, since the command's name may be what is mistyped.
const Parameter* option_named(const std::vector<Command>& commands, const std::string& name) {
  for (const Command& command : commands) {
    for (const Parameter& parameter : command.parameters) {
      if (parameter.name == name && name.starts_with('-')) return &parameter;
    }
  }
  return nullptr;
}

// Splits at whatever can stand between two paths, such as = or :, and not only as a shell would.
std::vector<std::string> words_of_pipe(std::string_view command) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (size_t i = 0; i < command.size(); ++i) {
    const char c = command[i];
    if (c == '\\' && quote != '\'' && i + 1 < command.size()) {
      words.back() += command[++i];
    } else if (c == quote || (quote == 0 && (c == '"' || c == '\''))) {
      quote = c == quote ? '\0' : c;
    } else if (quote == 0 && std::string_view(" \t\n;&|<>()=:").find(c) != std::string_view::npos) {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  return words;
}

void add_target(NamedFiles& files, const std::string& word) {
  if (!word.starts_with("pipe:")) {
    if (is_plugin_path(word)) files.inputs.push_back({"the target", word});
    return;
  }
  for (const std::string& part : words_of_pipe(word)) {
    std::error_code ignored;
    if (fs::is_regular_file(part, ignored)) files.inputs.push_back({"the target", part});
    files.modules.push_back(part);
  }
}

NamedFiles files_named(const std::vector<Command>& commands,
                       const std::vector<std::string>& words) {
  NamedFiles files;
  for (size_t i = 0; i < words.size(); ++i) {
    const size_t equals = words[i].find('=');
    const Parameter* option = option_named(commands, words[i].substr(0, equals));
    if (option == nullptr) add_target(files, words[i]);
    if (words[i].starts_with("--against=")) add_target(files, words[i].substr(equals + 1));
    if (option == nullptr && i > 0 && words[0] == "inspect") {
      files.inputs.push_back({"FILE", words[i]});
    }
    if (option == nullptr || option->file == Parameter::no_file) continue;
    if (equals == std::string::npos && i + 1 == words.size()) break;
    const std::string value =
        equals == std::string::npos ? words[i + 1] : words[i].substr(equals + 1);
    if (equals == std::string::npos && option_named(commands, value) == nullptr) ++i;
    if (option->file == Parameter::writes) {
      files.outputs.push_back({option->name, value});
    } else {
      const std::string path = parse_key_source(value).path;
      files.inputs.push_back({option->name, path == "-" ? "/dev/stdin" : path});
    }
  }
  return files;
}

// JSON, XML, HTML or SVG. Whatever else an output holds stays until the new content replaces it.
bool holds_report(const std::string& path) {
  std::error_code ignored;
  char first = 0;
  return fs::is_regular_file(path, ignored) && std::ifstream(path) >> first &&
         (first == '{' || first == '<');
}

bool is_same_file(const std::string& one, const std::string& other) {
  if (one == "-" || other == "-") return one == other;
  std::error_code ignored;
  if (one.empty() || other.empty() || fs::is_other(one, ignored)) return false;
  return fs::equivalent(one, other, ignored) || real_path(one) == real_path(other);
}

bool lies_in(const fs::path& file, const std::string& folder) {
  std::error_code ignored;
  return fs::is_directory(folder, ignored) &&
         *file.lexically_relative(real_path(folder)).begin() != "..";
}

// What reads this output, if anything does.
std::optional<std::string> reader_of(const NamedFile& output, const NamedFiles& files) {
  for (const NamedFile& input : files.inputs) {
    if (is_same_file(output.path, input.path)) return input.named_by;
  }
  // Any file of a folder may be read. A server may find its script in another folder, or by the
  // name of its module.
  std::error_code ignored;
  if (!fs::is_regular_file(output.path, ignored) || holds_report(output.path)) return std::nullopt;
  const fs::path file = real_path(output.path);
  for (const NamedFile& input : files.inputs) {
    if (lies_in(file, input.path)) return input.named_by;
  }
  for (const std::string& module : files.modules) {
    if (module == file.filename() || module == file.stem()) return "the target";
  }
  return std::nullopt;
}

void remove_report(const std::string& path) {
  if (is_stream(path) || !holds_report(path) || access(path.c_str(), W_OK) != 0) return;
  std::error_code error;
  // In a folder that may not be changed, the file can still be emptied.
  if (!fs::remove(real_path(path), error)) fs::resize_file(path, 0, error);
}

}  // namespace

void prepare_outputs(const std::vector<Command>& commands, const std::vector<std::string>& words) {
  const NamedFiles files = files_named(commands, words);
  std::string clash;
  for (auto output = files.outputs.begin(); output != files.outputs.end(); ++output) {
    std::optional<std::string> other = reader_of(*output, files);
    if (!other) remove_report(output->path);
    for (auto earlier = files.outputs.begin(); earlier != output; ++earlier) {
      if (!other && is_same_file(earlier->path, output->path)) other = earlier->named_by;
    }
    if (other && clash.empty()) {
      clash = fmt::format("{} {}: {} names the same file: choose another path", output->named_by,
                          output->path, *other);
    }
  }
  if (!clash.empty()) throw Error(clash);
}

}  // namespace wilt
