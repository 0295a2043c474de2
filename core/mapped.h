// A read-only filter of any design, which uses saved bytes where they lie:
//
//   const auto known = wilt::MappedFilter<>::open("known.wilt", seed);
//
// Making one reads the bytes once, to check them. They must not change while it lives.
#pragma once

#include "wilt/core/detail/filter_base.h"

namespace wilt {

template <SeededHash Hash = SipHash>
class MappedFilter : public detail::FilterBase<Hash> {
  using Base = detail::FilterBase<Hash>;

 public:
  // The bytes must outlive the filter and its copies. They may start anywhere, but lookups are
  // fastest if that is at a multiple of 64. Throws LoadError.
  MappedFilter(std::string_view bytes, const Seed& seed)
      : Base(detail::format::borrow(bytes, Base::identity(seed)), seed) {}

  // A temporary string would be gone before the first lookup.
  template <class Traits, class Allocator>
  MappedFilter(const std::basic_string<char, Traits, Allocator>&& bytes, const Seed& seed) = delete;

  // Maps the file for as long as the filter or a copy lives. save_file() may replace it meanwhile.
  // Throws LoadError or std::system_error.
  static MappedFilter open(const std::filesystem::path& path, const Seed& seed) {
    return {detail::format::map_file(path, Base::identity(seed)), seed};
  }

 private:
  MappedFilter(detail::Storage storage, const Seed& seed) : Base(std::move(storage), seed) {}
};

}  // namespace wilt
