#include "wilt/targets/libraries/libraries.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include <dlfcn.h>

#include "wilt/targets/pipe/pipe_target.h"
#include "wilt/targets/plugin_target.h"
#include "wilt/targets/support/errors.h"
#include "wilt/targets/support/files.h"
#include "wilt/targets/support/text.h"

namespace wilt {
namespace {

// Guava's adapter is a pipe server, and the others are plugins.
bool is_java(const Library& library) { return library.name == "guava"; }

std::string adapter_of(const Library& library) {
  return parts_folder() / (library.name + (is_java(library) ? ".jar" : ".so"));
}

Error missing(const Library& library, const std::string& cause) {
  return Error(
      fmt::format("{} is not available ({}): {}", library.name, cause, library.how_to_get));
}

// conda-forge's libraries need a newer C++ runtime than the one that wilt has loaded. In a
// namespace of its own a plugin gets the runtime that it was linked with. A process can have only
// a few namespaces, so each adapter is loaded once.
Resolver load_adapter(const Library& library) {
  static std::map<std::string, void*> loaded;
  const std::string path = adapter_of(library);
  void*& plugin = loaded[path];
  if (plugin == nullptr) plugin = dlopen(path.c_str(), RTLD_NOW);
  if (plugin == nullptr) plugin = dlmopen(LM_ID_NEWLM, path.c_str(), RTLD_NOW);
  if (plugin == nullptr) throw missing(library, dlerror());
  return reinterpret_cast<decltype(&wilt_resolve)>(dlsym(plugin, "wilt_resolve"));
}

// A small young generation stays in cache, and one collector thread leaves the cores to wilt.
std::string java_command(const std::string& jar) {
  return shell_command({"java", "-XX:+UseSerialGC", "-Xmn4m", "-XX:-UsePerfData", "-jar", jar});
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
      {"rocksdb", "512-bit blocks; a preview of XXH3, seed 0", debian("librocksdb-dev")},
      {"leveldb", "classic; a 32-bit hash, constant seed", debian("libleveldb-dev")},
      {"libbloom", "classic; MurmurHash2, constant seed", debian("libbloom-dev")},
      {"parquet", "256-bit split blocks; XXH64, seed 0", conda("libparquet")},
      {"boost", "512-bit blocks; boost::hash, no seed", conda("libboost-headers")},
      {"guava", "classic; Murmur3-128, seed 0", debian("libguava-java default-jdk-headless")},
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
  if (!is_java(*library)) return plugin_target(name, load_adapter(*library));
  try {
    return open_pipe(java_command(adapter_of(*library)));
  } catch (const Error& error) {
    throw missing(*library, error.what());
  }
}

}  // namespace wilt
