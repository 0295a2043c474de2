// A filter that is built once from all its keys, and is smaller for it:
//
//   wilt::Builder builder;
//   for (auto& word : words) builder.add(word);
//   const wilt::SealedFilter known = builder.build(0.001);
#pragma once

#include <vector>

#include "wilt/core/designs/balanced.h"
#include "wilt/core/filter_base.h"

namespace wilt {

template <SeededHash Hash>
class Builder;

template <SeededHash Hash = SipHash>
class SealedFilter : public FilterBase<Hash> {
 public:
  // Throws LoadError.
  static SealedFilter load(std::string_view bytes, const Seed& seed) {
    return SealedFilter(SealedFilter::load_table(bytes, seed, true), seed);
  }

 private:
  friend class Builder<Hash>;
  SealedFilter(Table table, const Seed& seed) : FilterBase<Hash>(std::move(table), seed) {}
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
    hash_batch(hash_, keys, hashes_.data() + hashes_.size() - keys.size());
  }

  // A filter of all the keys added so far, sized for their number. The builder keeps them.
  SealedFilter<Hash> build(double rate, Design design = Design::packed) {
    return build(rate, Options{design});
  }
  SealedFilter<Hash> build(double rate, const Options& options) {
    sort_distinct(hashes_);
    return fill(shape_for_rate(std::max<size_t>(1, hashes_.size()), rate, options));
  }

  // The same in a shape of your choosing, whatever the number of keys.
  SealedFilter<Hash> build(const Shape& shape) {
    sort_distinct(hashes_);
    return fill(shape);
  }

 private:
  SealedFilter<Hash> fill(const Shape& shape) const {
    if (!is_built_once(shape.design)) {
      throw std::invalid_argument(std::string(name_of(shape.design)) +
                                  " takes keys at any time: use wilt::Filter");
    }
    Table table(shape);
    build_balanced(table.view(), hashes_);
    return {std::move(table), seed_};
  }

  Hash hash_;
  Seed seed_;
  std::vector<uint64_t> hashes_;
};

}  // namespace wilt
