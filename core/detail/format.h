// The saved form of a filter, which docs/format.md specifies.
#pragma once

#include "wilt/core/detail/storage.h"
#include "wilt/core/load_error.h"

namespace wilt::detail::format {

inline constexpr size_t kHeaderBytes = 64, kChecksumBytes = 8;

// Tells one hash and seed from another, and gives neither away.
struct Identity {
  std::string_view hash_name;
  uint64_t seed_check;
};

inline constexpr Key kSampleKey = "wilt: which hash, and which seed?";
Identity identify(std::string_view hash_name, const Seed& seed, uint64_t hash_of_sample_key);

size_t saved_size(const Shape& shape);

// `out` has saved_size() bytes.
void save(const Storage& storage, const Identity& identity, char* out);

// Allocates nothing until the size and the checksum have been found right.
Storage load(std::string_view bytes, const Identity& identity);

// A file ends with this checksum of all that comes before it.
uint64_t checksum(std::string_view bytes);

}  // namespace wilt::detail::format
