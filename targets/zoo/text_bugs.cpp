// Planted bugs in filters of strings.
#include "wilt/targets/zoo/lists.h"
#include "wilt/targets/zoo/text.h"

namespace wilt::specimens {
namespace {

struct InsertStripsMarks : Text<> {
  using Text::Text;
  void insert(Key key) { Text::insert(key.starts_with("\ufeff") ? key.substr(3) : key); }
};

}  // namespace

std::vector<Specimen> text_bugs() {
  return {
      {"text-low-bytes", resolve<Text<char>>, "only the low byte of each character is hashed",
       "rate.text"},
      {"text-16-bits", resolve<Text<char16_t>>,
       "characters past the first plane are cut to 16 bits", "near.text"},
      {"text-strips-mark", resolve<InsertStripsMarks>,
       "an insert drops a byte-order mark, and a lookup does not", "keys.text"},
  };
}

}  // namespace wilt::specimens
