#include "wilt/tests/attacks/remedies.h"

#include "wilt/checking/sample_filter.h"
#include "wilt/core/designs/balanced.h"
#include "wilt/core/keyed_tag.h"
#include "wilt/core/sizing.h"
#include "wilt/targets/builtin/core_target.h"

namespace wilt {
namespace {

class TaggingInstance final : public Instance {
 public:
  TaggingInstance(std::unique_ptr<Instance> inner, const Seed& seed)
      : inner_(std::move(inner)), hash_(seed) {}

  size_t insert(Keys keys) override { return inner_->insert(tagged(keys)); }
  void contains(Keys keys, uint8_t* answers) override { inner_->contains(tagged(keys), answers); }
  bool seal() override { return inner_->seal(); }
  std::optional<double> own_rate() override { return inner_->own_rate(); }
  void locate(Keys keys, Positions& positions) override { inner_->locate(tagged(keys), positions); }

 private:
  Keys tagged(Keys keys) {
    tagged_.clear();
    for (size_t i = 0; i < keys.size(); ++i) tagged_.push_back(with_tag(keys[i], hash_));
    return tagged_;
  }

  std::unique_ptr<Instance> inner_;
  SipHash hash_;
  KeyList tagged_;
};

class TaggingTarget final : public Target {
 public:
  explicit TaggingTarget(Target& inner) : inner_(inner) {
    traits_.set(Operation::seal, inner.traits().built_once());
    traits_.set(Operation::locate, inner.traits().has(Operation::locate));
  }

  const Traits& traits() const override { return traits_; }
  std::unique_ptr<Instance> create(Setting setting, const Seed& seed) override {
    std::unique_ptr<Instance> filter = inner_.create(setting, seed);
    return filter ? std::make_unique<TaggingInstance>(std::move(filter), seed) : nullptr;
  }

 private:
  Target& inner_;
  Traits traits_;
};

}  // namespace

std::unique_ptr<Target> behind_keyed_hash(Target& inner) {
  return std::make_unique<TaggingTarget>(inner);
}

double rate_under_modelled_attack(Design design, uint64_t capacity, Random& random) {
  const Setting setting{capacity, 0.01};
  const uint64_t blocks = shape_for_rate(capacity, setting.rate, {design}).blocks;
  const auto aimed = [&](uint64_t hash, unsigned choice) {
    return detail::candidate(hash, choice, blocks) < blocks / 4;
  };
  const Seed seed = draw_seed(random);
  const SipHash siphash(seed);
  KeyStream keys(8, random);
  KeyList chosen;
  uint64_t hashes[kBatchKeys];
  while (chosen.size() < capacity) {
    const Keys batch = keys.next(kBatchKeys);
    siphash(batch, hashes);
    for (size_t i = 0; i < kBatchKeys && chosen.size() < capacity; ++i) {
      const bool stays = design == Design::two_choice
                             ? aimed(hashes[i], 1)
                             : detail::rank_of(hashes[i]) == detail::kRanks - 1;
      if (stays && aimed(hashes[i], 0)) chosen.push_back(batch[i]);
    }
  }
  const std::unique_ptr<Target> target = core_target(name_of(design), "siphash");
  constexpr uint64_t kQueries = 200'000;
  return SampleFilter(*target, setting, seed, keys).fill(chosen).ask_ordinary(kQueries).rate();
}

}  // namespace wilt
