#include "wilt/targets/operations.h"

namespace wilt {
namespace {

Keys only(Key key) { return Keys::fixed(key.data(), key.size(), 1); }

}  // namespace

void Instance::lacks(Operation operation) {
  throw std::logic_error("the target has no " + std::string(row_of(operation).name));
}

bool Instance::insert_one(Key key) { return insert(only(key)) == 1; }

bool Instance::contains_one(Key key) {
  uint8_t answer = 0;
  contains(only(key), &answer);
  return answer != 0;
}

// The size can differ between two calls, as when a header holds the time in digits.
std::string Instance::saved() {
  std::string bytes;
  size_t size = save(bytes.data(), 0);
  while (size > bytes.size()) {
    bytes.resize(size);
    size = save(bytes.data(), bytes.size());
  }
  bytes.resize(size);
  return bytes;
}

std::vector<uint8_t> Instance::answers(Keys keys) {
  std::vector<uint8_t> result(keys.size());
  if (!keys.empty()) contains(keys, result.data());
  return result;
}

}  // namespace wilt
