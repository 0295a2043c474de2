// Every hash that wilt ships, the default first.
#pragma once

#include <type_traits>

#include "wilt/core/hashes/aes.h"
#include "wilt/core/hashes/fnv1a.h"
#include "wilt/core/hashes/murmur3.h"
#include "wilt/core/hashes/siphash.h"
#include "wilt/core/hashes/xxhash.h"

namespace wilt {

// `visit` is a lambda of the form []<class Hash>(std::type_identity<Hash>).
template <class Visit>
void for_each_hash(Visit visit) {
  visit(std::type_identity<SipHash>());
  visit(std::type_identity<Aes>());
  visit(std::type_identity<weak::Xxh3>());
  visit(std::type_identity<weak::Xxh64>());
  visit(std::type_identity<weak::Murmur3>());
  visit(std::type_identity<weak::Fnv1a>());
}

}  // namespace wilt
