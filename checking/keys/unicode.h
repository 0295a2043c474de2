// Keys for a filter that takes only text.
#pragma once

#include <string>

#include "wilt/core/keys.h"

namespace wilt {

// Of each length in UTF-8 past U+00FF, and of each plane: letters with a case, marks and joiners,
// both sides of the surrogates, the replacement character, an emoji, and the last of all.
inline constexpr char32_t kWideCharacters[] = {
    0x100,   0x141,   0x301,   0x3a3,   0x416,   0x5d0,   0x7ff,   0x800,   0x200d,
    0x2028,  0x3000,  0x4e2d,  0xd7ff,  0xe000,  0xfe0f,  0xfeff,  0xfffd,  0xffff,
    0x10000, 0x1f600, 0x20bb7, 0x30000, 0x40041, 0x50000, 0x60000, 0x70000, 0x80000,
    0x90000, 0xa0000, 0xb0000, 0xc0000, 0xd0000, 0xe0041, 0xf0000, 0x10ffff};

// Whether UTF-8 can hold it: it is no surrogate, and not past the last plane.
bool is_character(char32_t code_point);
std::string utf8_of(char32_t character);
bool is_utf8(Key key);

// Of valid UTF-8: whether it goes above U+00FF.
bool is_wide(Key text);

// Any bytes as text that is not wide. Different keys stay different.
std::string from_latin1(Key bytes);

}  // namespace wilt
