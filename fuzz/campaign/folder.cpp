// A folder is named after its target. Two targets can have one name, as a/f.so and b/f.so do, so
// a file in the folder says whose it is, and the second target gets f.so-2. A target with other
// options counts as another.
#include "wilt/fuzz/campaign/folder.h"

#include <algorithm>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "wilt/base/error.h"
#include "wilt/base/files.h"
#include "wilt/fuzz/campaign/findings.h"
#include "wilt/targets/catalog.h"

namespace wilt {
namespace {

namespace fs = std::filesystem;
using Kind = TargetName::Kind;

constexpr char kOwnFolder[] = "own", kOwnerFile[] = "target.txt", kLockFile[] = ".lock";
constexpr size_t kLongestName = 100, kLongestOwner = 1 << 20;

Kind kind_of(const std::string& target) {
  return target.empty() ? Kind::core : parse_target_name(target).kind;
}

std::string folder_name(const std::string& target) {
  std::string name = target.empty() ? kOwnFolder : target;
  if (kind_of(target) == Kind::plugin || name.ends_with(".so")) name = fs::path(name).filename();
  std::replace_if(
      name.begin(), name.end(), [](uint8_t c) { return std::isalnum(c) == 0 && c != '.'; }, '-');
  return name.substr(name.size() - std::min(name.size(), kLongestName));
}

// Paths are relative to `dir`, so that a project that is moved with its campaign resumes.
std::string owner_line(const fs::path& dir, const std::string& target) {
  if (kind_of(target) == Kind::plugin) {
    const fs::path plugin = fs::absolute(target);
    return (fs::relative(plugin.parent_path(), fs::absolute(dir)) / plugin.filename()).string() +
           '\n';
  }
  if (kind_of(target) == Kind::pipe) {
    return fmt::format("{}, run in {}\n", target,
                       fs::relative(fs::current_path(), fs::absolute(dir)).string());
  }
  return target + '\n';
}

// Such a lock ends with its process, and is not passed on to children.
Descriptor lock(const fs::path& folder, int how) {
  Descriptor file(open((folder / kLockFile).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (lockf(file, how, 0) == 0 || (errno != EACCES && errno != EAGAIN)) return file;
  throw Error(fmt::format("another campaign is using {}: wait for it, or choose another --dir",
                          folder.string()));
}

// A folder that names no owner may be another target's, unless its findings are this target's too.
bool can_adopt(const fs::path& folder, const FuzzTarget& target) {
  const Kind kind = kind_of(target.name);
  if (kind != Kind::plugin && kind != Kind::pipe && target.options.empty()) return true;
  const std::vector<fs::path> inputs = failing_inputs(folder);
  return std::all_of(inputs.begin(), inputs.end(), [&](const fs::path& input) {
    return replay(target, input).failure.has_value();
  });
}

fs::path choose_folder(const fs::path& dir, const FuzzTarget& target, const std::string& owner) {
  fs::path first = dir / folder_name(target.name);
  for (const fs::path& folder : fs::directory_iterator(dir)) {
    std::error_code ignored;
    const fs::path file = folder / kOwnerFile;
    if (fs::exists(file, ignored) && read_file(file, kLongestOwner) == owner) return folder;
  }
  const bool has_owner = fs::exists(first / kOwnerFile);
  if (!has_owner && can_adopt(first, target)) return first;

  fs::path fresh = first;
  for (int number = 2; fs::exists(fresh); ++number) {
    fresh = fmt::format("{}-{}", first.string(), number);
  }
  // It may also be this target's, from before a fix. So the campaign resumes from a copy.
  if (!has_owner) fs::copy(first, fresh, fs::copy_options::recursive);
  return fresh;
}

}  // namespace

TargetFolder take_folder(const fs::path& dir, const FuzzTarget& target) {
  make_folder(dir);
  const Descriptor while_choosing = lock(dir, F_LOCK);
  std::string owner = owner_line(dir, target.name);
  for (const std::string& option : target.options) owner += option + '\n';
  const fs::path folder = choose_folder(dir, target, owner);
  make_folder(folder);
  TargetFolder taken{folder, lock(folder, F_TLOCK)};
  write_file(folder / kOwnerFile, owner);
  return taken;
}

bool is_own_input(const fs::path& input) {
  fs::path place = fs::canonical(input).parent_path();
  if (place.parent_path().filename() == "corpus") place = place.parent_path();
  std::error_code ignored;
  return place.parent_path().filename() == kOwnFolder ||
         fs::equivalent(place, parts_folder() / "corpus", ignored);
}

bool lies_among_inputs(const fs::path& dir, const fs::path& file) {
  const fs::path inside = real_path(file).lexically_relative(real_path(dir));
  const std::vector<fs::path> parts(inside.begin(), inside.end());  // TARGET/findings/INPUT
  return parts.size() >= 3 && parts[0] != ".." &&
         (parts[1] == "corpus" || parts[1] == "findings" || parts[1] == "crashes");
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) {
    throw Error(
        fmt::format("cannot make {} ({}): choose another --dir", folder.string(), error.message()));
  }
  check_writable(folder / "probe");
}

}  // namespace wilt
