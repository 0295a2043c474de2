#include "wilt/targets/plugin/plugin_target.h"

#include <filesystem>

#include <dlfcn.h>
#include <fmt/core.h>

#include "wilt/base/errors.h"

namespace wilt {
namespace {

struct Functions {
  explicit Functions(Resolver resolver) : resolve(std::move(resolver)) {}

  Resolver resolve;
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared
#define WILT_FUNCTION(name) \
  decltype(&wilt_##name) name = reinterpret_cast<decltype(&wilt_##name)>(resolve("wilt_" #name))
  // NOLINTEND(bugprone-macro-parentheses)
  WILT_FUNCTION(create);
  WILT_FUNCTION(destroy);
  WILT_FUNCTION(insert);
  WILT_FUNCTION(contains);
  WILT_FUNCTION(promises);
  WILT_FUNCTION(key_size);
  WILT_FUNCTION(rate);
  WILT_FUNCTION(seal);
  WILT_FUNCTION(remove);
  WILT_FUNCTION(clear);
  WILT_FUNCTION(save);
  WILT_FUNCTION(load);
  WILT_FUNCTION(merge);
  WILT_FUNCTION(insert_batch);
  WILT_FUNCTION(contains_batch);
  WILT_FUNCTION(locate);
  WILT_FUNCTION(craft);
#undef WILT_FUNCTION
};

const uint8_t* raw(const char* bytes) { return reinterpret_cast<const uint8_t*>(bytes); }

// The contract has no form for keys of one width.
const size_t* offsets_of(Keys keys) {
  if (keys.offsets() != nullptr) return keys.offsets();
  thread_local std::vector<size_t> offsets;
  offsets.resize(keys.size() + 1);
  for (size_t i = 0; i < offsets.size(); ++i) offsets[i] = i * keys.width();
  return offsets.data();
}

class PluginInstance final : public Instance {
 public:
  PluginInstance(const Functions& functions, void* filter) : c_(functions), filter_(filter) {}
  PluginInstance(const PluginInstance&) = delete;
  ~PluginInstance() override { c_.destroy(filter_); }

  bool insert_one(Key key) override { return c_.insert(filter_, raw(key.data()), key.size()) == 0; }
  bool contains_one(Key key) override {
    return c_.contains(filter_, raw(key.data()), key.size()) != 0;
  }

  size_t insert(Keys keys) override {
    size_t stored = 0;
    if (c_.insert_batch != nullptr) {
      stored = c_.insert_batch(filter_, raw(keys.bytes()), offsets_of(keys), keys.size());
      require(stored <= keys.size(), "wilt_insert_batch claims to have stored {} of {} keys",
              stored, keys.size());
    } else {
      while (stored < keys.size() && insert_one(keys[stored])) ++stored;
    }
    return stored;
  }

  void contains(Keys keys, uint8_t* answers) override {
    if (c_.contains_batch != nullptr) {
      return c_.contains_batch(filter_, raw(keys.bytes()), offsets_of(keys), keys.size(), answers);
    }
    for (size_t i = 0; i < keys.size(); ++i) answers[i] = contains_one(keys[i]) ? 1 : 0;
  }

  bool seal() override { return c_.seal == nullptr || c_.seal(filter_) == 0; }
  std::optional<double> own_rate() override {
    return c_.rate == nullptr ? std::nullopt : std::optional(c_.rate(filter_));
  }
  bool remove(Key key) override { return c_.remove(filter_, raw(key.data()), key.size()) == 0; }
  void clear() override { c_.clear(filter_); }
  size_t save(char* out, size_t room) override {
    return c_.save(filter_, reinterpret_cast<uint8_t*>(out), room);
  }
  bool merge(Instance& from) override {
    return c_.merge(filter_, static_cast<PluginInstance&>(from).filter_) == 0;
  }

  void locate(Keys keys, Positions& positions) override {
    constexpr size_t kRoom = 1024;  // a rate of 10^-300 needs fewer probes
    uint64_t bits[kRoom];
    positions.bits.clear();
    positions.offsets.assign(1, 0);
    for (size_t i = 0; i < keys.size(); ++i) {
      const size_t count = c_.locate(filter_, raw(keys[i].data()), keys[i].size(), bits, kRoom);
      require(count <= kRoom, "wilt_locate claims that a key sets {} bits", count);
      positions.bits.insert(positions.bits.end(), bits, bits + count);
      positions.offsets.push_back(positions.bits.size());
    }
  }

  std::optional<std::string> craft(Key like, uint64_t place, uint64_t nonce) override {
    uint8_t key[1024];
    const size_t size =
        c_.craft(filter_, raw(like.data()), like.size(), place, nonce, key, sizeof key);
    if (size == 0 || size > sizeof key) return std::nullopt;
    return std::string(key, key + size);
  }

 private:
  const Functions& c_;
  void* filter_;
};

class PluginTarget final : public Target {
 public:
  explicit PluginTarget(const Resolver& resolve) : c_(resolve) {
    traits_ = {.promises = c_.promises != nullptr ? c_.promises() : 0,
               .key_size = c_.key_size != nullptr ? c_.key_size() : 0,
               .batch_inserts = c_.insert_batch != nullptr,
               .batch_lookups = c_.contains_batch != nullptr,
               .loops_inserts = c_.insert_batch == nullptr,
               .loops_lookups = c_.contains_batch == nullptr,
               .seals = c_.seal != nullptr,
               .removes = c_.remove != nullptr,
               .clears = c_.clear != nullptr,
               .saves = c_.save != nullptr,
               .loads = c_.load != nullptr,
               .merges = c_.merge != nullptr,
               .locates = c_.locate != nullptr,
               .crafts = c_.craft != nullptr};
  }

  const Traits& traits() const override { return traits_; }

  std::unique_ptr<Instance> create(Setting setting, const Seed& seed) override {
    return adopt(c_.create(setting.capacity, setting.rate, seed.bytes().data()));
  }

  std::unique_ptr<Instance> load(std::string_view bytes, const Seed& seed) override {
    return adopt(c_.load(raw(bytes.data()), bytes.size(), seed.bytes().data()));
  }

 private:
  std::unique_ptr<Instance> adopt(void* filter) {
    return filter == nullptr ? nullptr : std::make_unique<PluginInstance>(c_, filter);
  }

  Functions c_;
  Traits traits_;
};

}  // namespace

std::unique_ptr<Target> plugin_target(const std::string& name, const Resolver& resolve) {
  for (const char* function : {"wilt_create", "wilt_destroy", "wilt_insert", "wilt_contains"}) {
    if (resolve(function) == nullptr) {
      throw Error(fmt::format("{} lacks the required function {}: export it with C linkage", name,
                              function));
    }
  }
  auto target = std::make_unique<PluginTarget>(resolve);
  if (const size_t size = target->traits().key_size; size > 65'536) {
    throw Error(
        fmt::format("{} takes keys of {} bytes: wilt_key_size may be at most 65,536", name, size));
  }
  return target;
}

std::unique_ptr<Target> open_plugin(const std::string& path) {
  if (!std::filesystem::exists(path)) {
    throw Error(fmt::format("there is no file {}: build the plugin, or correct its path", path));
  }
  // Never closed: runtimes such as Go's do not survive it.
  void* library = dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    throw Error(fmt::format(
        "cannot load {} ({}): a plugin is built with -shared -fPIC, needs its libraries "
        "installed, and may use sanitizers only under `wilt fuzz`",
        path, dlerror()));
  }
  if (void* resolve = dlsym(library, "wilt_resolve")) {
    return plugin_target(path, reinterpret_cast<decltype(&wilt_resolve)>(resolve));
  }
  return plugin_target(path, [library](const char* name) { return dlsym(library, name); });
}

}  // namespace wilt
