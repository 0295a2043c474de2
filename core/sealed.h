// A filter that is built once from all its keys, and is smaller for it:
//
//   wilt::Builder builder;
//   builder.add(words);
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
  using Base = detail::FilterBase<Hash>;

 public:
  // These throw LoadError for bad bytes, and std::system_error if they cannot read.
  static SealedFilter load(std::string_view bytes, const Seed& seed) {
    return loaded(detail::format::borrow(bytes, Base::identity(seed)).copy(), seed);
  }
  static SealedFilter load(std::istream& in, const Seed& seed) {
    return loaded(detail::format::load(in, Base::identity(seed)), seed);
  }
  static SealedFilter load_file(const std::filesystem::path& path, const Seed& seed) {
    return loaded(detail::format::load_file(path, Base::identity(seed)), seed);
  }

 private:
  friend class Builder<Hash>;
  SealedFilter(detail::Storage storage, const Seed& seed) : Base(std::move(storage), seed) {}

  static SealedFilter loaded(detail::Storage storage, const Seed& seed) {
    if (!is_built_once(storage.shape().design)) {
      throw LoadError("these bytes hold a Filter, not a SealedFilter");
    }
    return {std::move(storage), seed};
  }
};

// Keeps 8 bytes for each key added. It needs as many again for its first build, and twice as many
// for a later one; keys chosen against `solved` can take 8 more. One that was moved from throws
// std::logic_error when it builds.
template <SeededHash Hash = SipHash>
class Builder {
 public:
  explicit Builder(const Seed& seed = Seed::secret()) : hash_(seed), seed_(seed) {}

  // Takes what Filter::insert takes. Repeats cost nothing in the filter.
  void add(const detail::KeyArgument& key) { hashes_.push_back(hash_(key.bytes())); }
  void add(const Keys& keys) {
    hashes_.resize(hashes_.size() + keys.size());
    detail::hash_batch(hash_, keys, hashes_.data() + hashes_.size() - keys.size());
  }
  template <detail::KeyRange Range>
  void add(Range&& keys) {
    detail::for_each_batch_of(keys, [this](const Keys& batch) { add(batch); });
  }

  // A filter of all the keys added so far, sized for their number. The builder keeps them. Each
  // build takes the next salt, so that one filter's false positives say nothing of the next one's.
  SealedFilter<Hash> build(double rate, Design design = Design::solved) {
    return build(rate, Options{design});
  }
  SealedFilter<Hash> build(double rate, const Options& options) {
    detail::sort_distinct(options.design, hashes_);
    return seal(shape_for_rate(std::max<size_t>(1, hashes_.size()), rate, options));
  }

  // The same in a shape of your choosing, whatever the number of keys. It takes the shape's salt,
  // unless the builder is already past it. `solved` adds the blocks that more keys need.
  SealedFilter<Hash> build(const Shape& shape) {
    detail::sort_distinct(shape.design, hashes_);
    return seal(shape);
  }

 private:
  // Set in the builder that a move leaves behind.
  struct MovedFrom {
    MovedFrom() = default;
    MovedFrom(const MovedFrom&) = default;
    MovedFrom& operator=(const MovedFrom&) = default;
    MovedFrom(MovedFrom&& other) noexcept { *this = std::move(other); }
    MovedFrom& operator=(MovedFrom&& other) noexcept {
      is_set = other.is_set;
      other.is_set = true;
      return *this;
    }
    bool is_set = false;
  };

  SealedFilter<Hash> seal(Shape shape) {
    if (moved_from_.is_set) {
      throw std::logic_error("this builder has been moved from: assign to it before it builds");
    }
    shape.salt = std::max(shape.salt, next_salt_);
    detail::Storage storage = detail::build(shape, seed_, hashes_);
    next_salt_ = shape.salt + 1;
    return {std::move(storage), seed_};
  }

  Hash hash_;
  Seed seed_;
  std::vector<uint64_t> hashes_;
  uint64_t next_salt_ = 0;
  MovedFrom moved_from_;
};

}  // namespace wilt
