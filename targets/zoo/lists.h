// The zoo, by family.
#pragma once

#include "wilt/targets/zoo/zoo.h"

namespace wilt::specimens {

std::vector<Specimen> sound_filters();
std::vector<Specimen> rate_bugs();
std::vector<Specimen> hash_bugs();
std::vector<Specimen> lost_key_bugs();
std::vector<Specimen> crash_bugs();
std::vector<Specimen> life_bugs();
std::vector<Specimen> text_bugs();

}  // namespace wilt::specimens
