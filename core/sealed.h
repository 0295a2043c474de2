// A filter that is built once from all its keys, and is smaller for it:
//
//   wilt::Builder builder;
//   for (auto& word : words) builder.add(word);
//   const wilt::SealedFilter known = builder.build(0.001);
#pragma once

#include <vector>

#include "wilt/core/detail/build.h"
#include "wilt/core/detail/filter_base.h"

namespace wilt {

template <SeededHash Hash>
class Builder;

template <SeededHash Hash = SipHash>
class SealedFilter : public detail::FilterBase<Hash> {
 public:
  // Throws LoadError.
  static SealedFilter load(std::string_view bytes, const Seed& seed) {
    return SealedFilter(SealedFilter::load_storage(bytes, seed, true), seed);
  }

 private:
  friend class Builder<Hash>;
  SealedFilter(detail::Storage storage, const Seed& seed)
      : detail::FilterBase<Hash>(std::move(storage), seed) {}
};

// Keeps 8 bytes for each key added, and needs as many again while it builds.
template <SeededHash Hash = SipHash>
class Builder {
 public:
  explicit Builder(const Seed& seed = Seed::secret()) : hash_(seed), seed_(seed) {}

  // Repeats cost nothing in the filter.
  void add(Key key) { hashes_.push_back(hash_(key)); }
  void add(Keys keys) {
    hashes_.resize(hashes_.size() + keys.size());
    detail::hash_batch(hash_, keys, hashes_.data() + hashes_.size() - keys.size());
  }

  // A filter of all the keys added so far, sized for their number. The builder keeps them.
  SealedFilter<Hash> build(double rate, Design design = Design::packed) {
    return build(rate, Options{design});
  }
  SealedFilter<Hash> build(double rate, const Options& options) {
    detail::sort_distinct(options.design, hashes_);
    return seal(shape_for_rate(std::max<size_t>(1, hashes_.size()), rate, options));
  }

  // The same in a shape of your choosing, whatever the number of keys.
  SealedFilter<Hash> build(const Shape& shape) {
    detail::sort_distinct(shape.design, hashes_);
    return seal(shape);
  }

 private:
  SealedFilter<Hash> seal(const Shape& shape) const {
    return {detail::build(shape, hashes_), seed_};
  }

  Hash hash_;
  Seed seed_;
  std::vector<uint64_t> hashes_;
};

}  // namespace wilt
