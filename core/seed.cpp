#include "wilt/core/seed.h"

#include <cerrno>
#include <system_error>

#include <unistd.h>

namespace wilt {

Seed Seed::secret() {
  Bytes bytes;
  if (getentropy(bytes.data(), bytes.size()) != 0) {
    throw std::system_error(errno, std::generic_category(), "no secret seed could be drawn");
  }
  return Seed(bytes);
}

}  // namespace wilt
