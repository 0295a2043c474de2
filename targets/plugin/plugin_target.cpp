#include "wilt/targets/plugin/plugin_target.h"

#include <array>
#include <filesystem>

#include <dlfcn.h>

#include "wilt/base/error.h"
#include "wilt/base/text.h"
#include "wilt/targets/violation.h"

namespace wilt {
namespace {

using Functions = std::array<void*, std::size(kOperations)>;

// The plugin's function for an operation, with the type that plugin.h gives it.
#define WILT_FUNCTION(name) \
  reinterpret_cast<decltype(&wilt_##name)>(functions_[static_cast<size_t>(Operation::name)])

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
  PluginInstance(const Functions& functions, void* filter)
      : functions_(functions), filter_(filter) {}
  PluginInstance(const PluginInstance&) = delete;
  ~PluginInstance() override { WILT_FUNCTION(destroy)(filter_); }

  bool insert_one(Key key) override {
    return WILT_FUNCTION(insert)(filter_, raw(key.data()), key.size()) == 0;
  }
  bool contains_one(Key key) override {
    return WILT_FUNCTION(contains)(filter_, raw(key.data()), key.size()) != 0;
  }

  size_t insert(Keys keys) override {
    size_t stored = 0;
    if (const auto insert_batch = WILT_FUNCTION(insert_batch)) {
      stored = insert_batch(filter_, raw(keys.bytes()), offsets_of(keys), keys.size());
      require(stored <= keys.size(), "a batch insert claims to have stored {} of {}", stored,
              counted(keys.size(), "key"));
    } else {
      while (stored < keys.size() && insert_one(keys[stored])) ++stored;
    }
    return stored;
  }

  void contains(Keys keys, uint8_t* answers) override {
    if (const auto contains_batch = WILT_FUNCTION(contains_batch)) {
      return contains_batch(filter_, raw(keys.bytes()), offsets_of(keys), keys.size(), answers);
    }
    for (size_t i = 0; i < keys.size(); ++i) answers[i] = contains_one(keys[i]) ? 1 : 0;
  }

  bool seal() override {
    const auto seal = WILT_FUNCTION(seal);
    return seal == nullptr || seal(filter_) == 0;
  }
  std::optional<double> own_rate() override {
    const auto rate = WILT_FUNCTION(rate);
    return rate == nullptr ? std::nullopt : std::optional(rate(filter_));
  }
  bool remove(Key key) override {
    return WILT_FUNCTION(remove)(filter_, raw(key.data()), key.size()) == 0;
  }
  void clear() override { WILT_FUNCTION(clear)(filter_); }
  double count() override { return WILT_FUNCTION(count)(filter_); }
  void rebuild() override { WILT_FUNCTION(rebuild)(filter_); }
  size_t save(char* out, size_t room) override {
    return WILT_FUNCTION(save)(filter_, reinterpret_cast<uint8_t*>(out), room);
  }
  bool merge(Instance& from) override {
    return WILT_FUNCTION(merge)(filter_, static_cast<PluginInstance&>(from).filter_) == 0;
  }

  void locate(Keys keys, Positions& positions) override {
    uint64_t bits[kMostProbes];
    positions.bits.clear();
    positions.offsets.assign(1, 0);
    for (size_t i = 0; i < keys.size(); ++i) {
      const size_t count =
          WILT_FUNCTION(locate)(filter_, raw(keys[i].data()), keys[i].size(), bits, kMostProbes);
      require(count <= kMostProbes, "locate claims that a key sets {} bits", count);
      positions.bits.insert(positions.bits.end(), bits, bits + count);
      positions.offsets.push_back(positions.bits.size());
    }
  }

  std::optional<std::string> craft(Key like, uint64_t place, uint64_t nonce) override {
    uint8_t key[kLongestCraftedKey];
    const size_t size =
        WILT_FUNCTION(craft)(filter_, raw(like.data()), like.size(), place, nonce, key, sizeof key);
    if (size == 0 || size > sizeof key) return std::nullopt;
    return std::string(key, key + size);
  }

  uint64_t storage_reads(Keys keys) override {
    uint64_t reads = 0;
    for (size_t i = 0; i < keys.size(); ++i) {
      reads += WILT_FUNCTION(storage_reads)(filter_, raw(keys[i].data()), keys[i].size());
    }
    return reads;
  }

 private:
  const Functions& functions_;
  void* filter_;
};

class PluginTarget final : public Target {
 public:
  PluginTarget(std::string name, Resolver resolve, bool c_names)
      : name_(std::move(name)), resolve_(std::move(resolve)) {
    traits_.c_names = c_names;
    look_up_functions();
  }

  const Traits& traits() const override { return traits_; }

  std::unique_ptr<Instance> create(Setting setting, const Seed& seed) override {
    return adopt(WILT_FUNCTION(create)(setting.capacity, setting.rate, seed.bytes().data()));
  }

  std::unique_ptr<Instance> load(std::string_view bytes, const Seed& seed) override {
    return adopt(WILT_FUNCTION(load)(raw(bytes.data()), bytes.size(), seed.bytes().data()));
  }

  bool configure(const std::string& name, const std::string& value) override {
    const bool understood = WILT_FUNCTION(configure)(name.c_str(), value.c_str()) == 0;
    look_up_functions();
    return understood;
  }

 private:
  void look_up_functions() {
    for (const OperationRow& row : kOperations) {
      const std::string function = fmt::format("wilt_{}", row.name);
      void* const address = resolve_(function.c_str());
      if (address == nullptr && row.required) {
        throw Error(fmt::format("{} lacks the required function {}: export it with C linkage",
                                name_, function));
      }
      functions_[static_cast<size_t>(row.operation)] = address;
      traits_.set(row.operation, address != nullptr);
    }
    if (void* promises = resolve_("wilt_promises")) {
      traits_.promises = reinterpret_cast<decltype(&wilt_promises)>(promises)();
    }
    if (void* key_size = resolve_("wilt_key_size")) {
      traits_.key_size = reinterpret_cast<decltype(&wilt_key_size)>(key_size)();
    }
    if (traits_.key_size > kLargestKeySize) {
      throw Error(fmt::format("{} takes keys of {} bytes: wilt_key_size may be at most {}", name_,
                              traits_.key_size, grouped(kLargestKeySize)));
    }
    if (traits_.key_size != 0 && traits_.takes_text()) {
      throw Error(name_ + " promises WILT_TEXT and has a wilt_key_size: leave out one of them");
    }
  }

  std::unique_ptr<Instance> adopt(void* filter) {
    return filter == nullptr ? nullptr : std::make_unique<PluginInstance>(functions_, filter);
  }

  std::string name_;
  Resolver resolve_;
  Functions functions_{};
  Traits traits_;
};

}  // namespace

std::unique_ptr<Target> plugin_target(const std::string& name, const Resolver& resolve) {
  return std::make_unique<PluginTarget>(name, resolve, false);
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
  const Resolver exported = [library](const char* name) { return dlsym(library, name); };
  return std::make_unique<PluginTarget>(path, exported, true);
}

}  // namespace wilt
