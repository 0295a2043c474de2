#include "wilt/targets/zoo/zoo.h"

#include <sodium.h>

#include "wilt/targets/zoo/bloom.h"
#include "wilt/targets/zoo/lists.h"

namespace wilt {

uint64_t specimens::siphash(Key key, const Seed& seed) {
  uint64_t hash;
  crypto_shorthash_siphash24(reinterpret_cast<unsigned char*>(&hash),
                             reinterpret_cast<const unsigned char*>(key.data()), key.size(),
                             seed.bytes().data());
  return hash;
}

const std::vector<Specimen>& zoo() {
  static const std::vector<Specimen> all = [] {
    using namespace specimens;
    std::vector<Specimen> list;
    for (const auto& family :
         {sound_filters(), rate_bugs(), hash_bugs(), lost_key_bugs(), crash_bugs()}) {
      list.insert(list.end(), family.begin(), family.end());
    }
    return list;
  }();
  return all;
}

const Specimen* find_specimen(std::string_view name) {
  for (const Specimen& specimen : zoo()) {
    if (specimen.name == name) return &specimen;
  }
  return nullptr;
}

}  // namespace wilt
