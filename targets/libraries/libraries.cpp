#include "wilt/targets/libraries/libraries.h"

#include <algorithm>
#include <filesystem>

#include <dlfcn.h>

#include "wilt/base/error.h"
#include "wilt/base/files.h"
#include "wilt/base/text.h"
#include "wilt/targets/pipe/pipe_target.h"
#include "wilt/targets/plugin/plugin_target.h"

namespace wilt {
namespace {

std::filesystem::path adapter_of(const Library& library) {
  return parts_folder() / library.adapter;
}

Error missing(const Library& library, const std::string& cause) {
  return Error(
      fmt::format("{} is not available ({}): {}", library.name, cause, library.how_to_get));
}

std::unique_ptr<Target> open_adapter(const std::filesystem::path& adapter) {
  if (adapter.extension() == ".so") {
    if (dlopen(adapter.c_str(), RTLD_NOW) == nullptr) throw Error(dlerror());
    return open_plugin(adapter);
  }
  if (adapter.extension() != ".jar") return open_pipe(shell_command({adapter}));
  // A small young generation stays in cache, and one collector thread leaves the cores to wilt.
  // The limit makes an absurd allocation fail at once.
  return open_pipe(shell_command(
      {"java", "-XX:+UseSerialGC", "-Xmn4m", "-Xmx2g", "-XX:-UsePerfData", "-jar", adapter}));
}

}  // namespace

const std::vector<Library>& libraries() {
  const auto debian = [](const char* packages) {
    return fmt::format("apt install {}, and build wilt again", packages);
  };
  const auto conda = [](const char* package) {
    return fmt::format("install conda-forge's {}, and build wilt with -DWILT_CONDA_PREFIX=PREFIX",
                       package);
  };
  static const std::vector<Library> all = {
      {"rocksdb", "512-bit blocks; a preview of XXH3, seed 0", debian("librocksdb-dev"),
       "rocksdb.so", "bits=N (1 to 100) and filter=bloom or ribbon"},
      {"leveldb", "classic; a 32-bit hash, constant seed", debian("libleveldb-dev"), "leveldb.so",
       "bits=N (a whole number, 1 to 100)"},
      {"libbloom", "classic; MurmurHash2, constant seed", debian("libbloom-dev"), "libbloom.so"},
      {"parquet", "256-bit split blocks; XXH64, seed 0", conda("libparquet"), "parquet"},
      {"boost", "512-bit blocks; boost::hash, no seed", conda("libboost-headers"), "boost.so"},
      {"guava", "classic; Murmur3-128, seed 0", debian("libguava-java default-jdk-headless"),
       "guava.jar"},
  };
  return all;
}

bool is_installed(const Library& library) { return std::filesystem::exists(adapter_of(library)); }

std::unique_ptr<Target> open_library(const std::string& name) {
  const auto library = std::find_if(libraries().begin(), libraries().end(),
                                    [&](const Library& one) { return one.name == name; });
  if (library == libraries().end()) {
    throw Error(fmt::format("unknown library '{}': `wilt targets` lists them", name));
  }
  if (!is_installed(*library)) throw missing(*library, "this wilt was built without it");
  try {
    return open_adapter(adapter_of(*library));
  } catch (const Error& error) {
    throw missing(*library, error.what());
  }
}

}  // namespace wilt
