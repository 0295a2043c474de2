// Runs commands as a user would, in a scratch folder with the built `wilt` on the PATH.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include <gtest/gtest.h>
#include <sys/wait.h>

#include "wilt/base/files.h"
#include "wilt/base/text.h"

namespace wilt {

class ShellTest : public testing::Test {
 protected:
  struct Result {
    int status;
    std::string out, err;
  };

  ShellTest() { folder_ = mkdtemp(folder_.data()); }
  ~ShellTest() override { std::filesystem::remove_all(folder_); }

  Result run(const std::string& command) {
    write("command.sh", command);
    const std::string line = shell_command({"cd", folder_}) +
                             " && PATH=" + shell_command({own_path().parent_path()}) +
                             ":$PATH bash command.sh >out.txt 2>err.txt </dev/null";
    const int status = std::system(line.c_str());
    return {WEXITSTATUS(status), read("out.txt"), read("err.txt")};
  }

  std::string read(const std::string& name) { return read_file(path(name), 1 << 30); }
  void write(const std::string& name, const std::string& text) { write_file(path(name), text); }
  std::string path(const std::string& name) const { return folder_ + '/' + name; }

 private:
  std::string folder_ = testing::TempDir() + "wilt-XXXXXX";
};

}  // namespace wilt
