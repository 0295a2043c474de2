// Uses wilt's own filter, which needs nothing of the test suite.
#include <wilt/core/filter.h>

int main() {
  wilt::Filter seen(1'000'000, 0.01);
  seen.insert("ada");
  return seen.may_contain("ada") ? 0 : 1;
}
