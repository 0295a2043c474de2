#include "wilt/targets/zoo/zoo.h"

#include "wilt/targets/zoo/lists.h"

namespace wilt {

const std::vector<Specimen>& zoo() {
  static const std::vector<Specimen> all = [] {
    using namespace specimens;
    std::vector<Specimen> list;
    for (const auto& family : {sound_filters(), rate_bugs(), hash_bugs(), lost_key_bugs(),
                               crash_bugs(), life_bugs(), text_bugs()}) {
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
