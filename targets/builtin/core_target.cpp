#include "wilt/targets/builtin/core_target.h"

#include <utility>

#include <fmt/format.h>

#include "wilt/base/error.h"
#include "wilt/core/concurrent.h"
#include "wilt/core/hashes/list.h"
#include "wilt/core/sealed.h"
#include "wilt/targets/builtin/bit_model.h"
#include "wilt/targets/builtin/inverses/inverses.h"

namespace wilt {
namespace {

using detail::FilterBase;
using detail::Storage;

constexpr std::string_view kConcurrent = "concurrent";

// What every instance has: all that follows from the hash and the storage.
template <class Hash>
class CoreInstance : public Instance {
 public:
  CoreInstance(const Seed& seed, const Shape& shape) : seed_(seed), hash_(seed, shape) {}

  void contains(Keys keys, uint8_t* answers) override {
    filter().may_contain(keys, {answers, keys.size()});
  }
  bool contains_one(Key key) override { return filter().may_contain(key); }

  std::optional<double> own_rate() override { return own_rate_; }
  void promise(double rate) { own_rate_ = rate; }

  double count() override { return filter().estimated_keys(); }

  size_t save(char* out, size_t room) override {
    const size_t size = detail::format::saved_size(filter().shape());
    if (size > room) return size;
    detail::format::save(filter().storage(), detail::format::identity_of<Hash>(seed_),
                         [&](std::string_view piece) { out += piece.copy(out, piece.size()); });
    return size;
  }

  void locate(Keys keys, Positions& positions) override {
    constexpr size_t kStep = 256;  // hashes that stay in the nearest cache
    const detail::View& view = storage().view();
    const BitModel model = bit_model_of(view.shape.design).value();
    const size_t each = view.shape.probes();
    positions.bits.resize(keys.size() * each);
    positions.offsets.resize(keys.size() + 1);
    size_t offset = 0;
    for (size_t& start : positions.offsets) start = std::exchange(offset, offset + each);
    uint64_t hashes[kStep];
    for (size_t first = 0; first < keys.size(); first += kStep) {
      const Keys step = keys.slice(first, kStep);
      hash_(step, hashes);
      model.locate(view, {hashes, step.size()}, &positions.bits[first * each]);
    }
  }

  std::optional<std::string> craft(Key like, uint64_t place, uint64_t nonce) override {
    const Shape& shape = storage().shape();
    if (shape.salt != 0 && is_built_once(shape.design)) return std::nullopt;
    uint64_t hash = hash_(like);
    if (place != WILT_SAME_PLACE) {
      const std::optional<BitModel> model = bit_model_of(shape.design);
      if (!model || place >= shape.array_bits()) return std::nullopt;
      const uint64_t block = shape.has_blocks() ? place / shape.block_bits : place;
      hash = model->aim(shape, hash, block);
    }
    return preimage(Hash::name, detail::salted_seed(seed_, shape.salt), hash, nonce);
  }

 protected:
  virtual const FilterBase<Hash>& filter() = 0;
  virtual const Storage& storage() const = 0;

  void follow_salt() { hash_.reset(seed_, storage().shape()); }

 private:
  Seed seed_;
  detail::SaltedHash<Hash> hash_;
  std::optional<double> own_rate_;
};

// Takes keys at any time.
template <class Hash>
class OpenInstance final : public CoreInstance<Hash> {
 public:
  explicit OpenInstance(Filter<Hash> filter)
      : CoreInstance<Hash>(filter.seed(), filter.shape()), filter_(std::move(filter)) {}

  size_t insert(Keys keys) override {
    filter_.insert(keys);
    return keys.size();
  }

  bool insert_one(Key key) override {
    filter_.insert(key);
    return true;
  }

  void clear() override {
    filter_.clear();
    this->follow_salt();
  }

  bool merge(Instance& from) override {
    try {
      filter_.merge(static_cast<OpenInstance&>(from).filter_);
      return true;
    } catch (const std::invalid_argument&) {
      return false;
    }
  }

 private:
  const FilterBase<Hash>& filter() override { return filter_; }
  const Storage& storage() const override { return filter_.storage(); }

  Filter<Hash> filter_;
};

// Takes its shape from the capacity, so that keys can be located before it is built.
template <class Hash>
class SealingInstance final : public CoreInstance<Hash> {
 public:
  SealingInstance(const Shape& shape, const Seed& seed)
      : CoreInstance<Hash>(seed, shape), draft_(Draft{Builder<Hash>(seed), Storage(shape)}) {}
  explicit SealingInstance(SealedFilter<Hash> filter)
      : CoreInstance<Hash>(filter.seed(), filter.shape()), sealed_(std::move(filter)) {}

  size_t insert(Keys keys) override {
    if (sealed_) return 0;
    draft_->builder.add(keys);
    return keys.size();
  }

  bool seal() override {
    if (!sealed_) sealed_ = draft_->builder.build(draft_->empty.shape());
    draft_.reset();
    return true;
  }

 private:
  struct Draft {
    Builder<Hash> builder;
    Storage empty;
  };

  const FilterBase<Hash>& filter() override {
    if (!sealed_) seal();
    return *sealed_;
  }
  const Storage& storage() const override { return sealed_ ? sealed_->storage() : draft_->empty; }

  std::optional<Draft> draft_;
  std::optional<SealedFilter<Hash>> sealed_;
};

template <class Hash>
class CoreTarget final : public Target {
 public:
  CoreTarget(const Options& options, std::optional<double> bits_per_key, bool concurrent)
      : options_(options), bits_per_key_(bits_per_key) {
    traits_.promises = WILT_KEYED | WILT_CONCURRENT_LOOKUPS;
    if (concurrent) traits_.promises |= WILT_CONCURRENT_INSERTS | WILT_CONCURRENT_SAVES;
    traits_.reentrant = true;
    for (const Operation operation : {Operation::insert_batch, Operation::contains_batch,
                                      Operation::save, Operation::load, Operation::count}) {
      traits_.set(operation);
    }
    traits_.set(Operation::locate, bit_model_of(options.design).has_value());
    traits_.set(Operation::craft, preimage(Hash::name, Seed::known({}), 0, 0).has_value());
    traits_.set(Operation::rate, bits_per_key.has_value());
    traits_.set(Operation::seal, is_built_once(options.design));
    traits_.set(Operation::clear, !traits_.built_once());
    traits_.set(Operation::merge, !traits_.built_once());
  }

  const Traits& traits() const override { return traits_; }

  std::unique_ptr<Instance> create(Setting setting, const Seed& seed) override {
    try {
      if (!bits_per_key_)
        return make(shape_for_rate(setting.capacity, setting.rate, options_), seed);
      const Shape shape = shape_for_bits(setting.capacity, *bits_per_key_, options_);
      auto instance = make(shape, seed);
      instance->promise(expected_rate(shape));
      return instance;
    } catch (const std::invalid_argument&) {
      return nullptr;
    } catch (const std::bad_alloc&) {
      return nullptr;
    }
  }

  std::unique_ptr<Instance> load(std::string_view bytes, const Seed& seed) override {
    try {
      if (!traits_.built_once()) return open(Filter<Hash>::load(bytes, seed));
      return std::make_unique<SealingInstance<Hash>>(SealedFilter<Hash>::load(bytes, seed));
    } catch (const LoadError&) {
      return nullptr;
    }
  }

 private:
  std::unique_ptr<CoreInstance<Hash>> make(const Shape& shape, const Seed& seed) const {
    if (traits_.built_once()) return std::make_unique<SealingInstance<Hash>>(shape, seed);
    return open(Filter<Hash>(shape, seed));
  }

  // A Filter that is made from a ConcurrentFilter stays concurrent.
  std::unique_ptr<CoreInstance<Hash>> open(Filter<Hash> filter) const {
    if (traits_.promised(WILT_CONCURRENT_INSERTS))
      filter = ConcurrentFilter<Hash>(std::move(filter));
    return std::make_unique<OpenInstance<Hash>>(std::move(filter));
  }

  Options options_;
  std::optional<double> bits_per_key_;
  Traits traits_;
};

}  // namespace

std::vector<std::string> core_design_names() {
  std::vector<std::string> names;
  for (const Design design : all_designs()) names.emplace_back(name_of(design));
  return names;
}

std::vector<std::string> core_target_names() {
  std::vector<std::string> names = core_design_names();
  names.emplace_back(kConcurrent);
  return names;
}

std::vector<std::string> core_hash_names() {
  std::vector<std::string> names;
  for_each_hash([&]<class Hash>(std::type_identity<Hash>) { names.emplace_back(Hash::name); });
  return names;
}

Design parse_design(const std::string& name) {
  if (const auto design = design_named(name)) return *design;
  throw Error(fmt::format("choose one of {}", fmt::join(core_design_names(), ", ")));
}

std::unique_ptr<Target> core_target(std::string_view name, std::string_view hash,
                                    const CoreOverrides& overrides) {
  const bool concurrent = name == kConcurrent;
  const Design design = concurrent ? Design::blocked : design_named(name).value();
  const Options options{design, overrides.block_bits, overrides.probes};
  try {
    validate(options);
    if (overrides.bits_per_key) shape_for_bits(1, *overrides.bits_per_key, options);
  } catch (const std::invalid_argument& error) {
    throw Error(error.what());
  }
  std::unique_ptr<Target> target;
  for_each_hash([&]<class Hash>(std::type_identity<Hash>) {
    if (Hash::name != hash) return;
    target = std::make_unique<CoreTarget<Hash>>(options, overrides.bits_per_key, concurrent);
  });
  return target;
}

}  // namespace wilt
