// The saved form of a filter, which docs/format.md specifies.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>

#include "wilt/core/detail/storage.h"
#include "wilt/core/load_error.h"

namespace wilt::detail::format {

inline constexpr size_t kChecksumBytes = 8;

// Tells one hash and seed from another, and gives neither away.
struct Identity {
  std::string_view hash_name;
  uint64_t seed_check;
  bool matches_any = false;
};

// To look at a saved filter's bits. Without its hash and seed it can answer no lookup.
inline constexpr Identity kAnyIdentity{"", 0, true};

Identity identify(std::string_view hash_name, const Seed& seed, uint64_t hash_of_sample_key);

template <SeededHash Hash>
Identity identity_of(const Seed& seed) {
  return identify(Hash::name, seed, Hash(seed)("wilt: which hash, and which seed?"));
}

size_t saved_size(const Shape& shape);

// A file ends with this checksum of all that comes before it.
uint64_t checksum(std::string_view bytes);

// Passes the saved form to `write`, in small pieces.
void save(const Storage& storage, const Identity& identity,
          const std::function<void(std::string_view piece)>& write);
void save(const Storage& storage, const Identity& identity, std::ostream& out);

// Uses the bytes in place, and keeps `owner` for as long as it does.
Storage borrow(std::string_view bytes, const Identity& identity,
               std::shared_ptr<const void> owner = nullptr);

// Reads one filter and nothing after it. Takes up no more memory than the stream has filled.
Storage load(std::istream& in, const Identity& identity);

// In format_files.cpp. They throw std::system_error for what the system refuses.
void save_file(const Storage& storage, const Identity& identity, const std::filesystem::path& path);
Storage load_file(const std::filesystem::path& path, const Identity& identity);
Storage map_file(const std::filesystem::path& path, const Identity& identity);

}  // namespace wilt::detail::format
