#include "wilt/targets/target.h"

#include <stdexcept>

namespace wilt {
namespace {

[[noreturn]] void lacks(const std::string& call) {
  throw std::logic_error("the target has no " + call);
}

Keys only(Key key) { return Keys::fixed(key.data(), key.size(), 1); }

}  // namespace

bool Instance::insert_one(Key key) { return insert(only(key)) == 1; }

bool Instance::contains_one(Key key) {
  uint8_t answer = 0;
  contains(only(key), &answer);
  return answer != 0;
}

bool Instance::remove(Key) { lacks("remove"); }
void Instance::clear() { lacks("clear"); }
size_t Instance::save(char*, size_t) { lacks("save"); }
bool Instance::merge(Instance&) { lacks("merge"); }
void Instance::locate(Keys, Positions&) { lacks("locate"); }
std::optional<std::string> Instance::craft(Key, uint64_t, uint64_t) { lacks("craft"); }
std::unique_ptr<Instance> Target::load(std::string_view, const Seed&) { lacks("load"); }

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
