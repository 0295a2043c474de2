#include "wilt/base/process/descriptor.h"

#include <algorithm>
#include <cstring>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "wilt/base/error.h"

namespace wilt {
namespace {

void check(bool succeeded) {
  if (succeeded) return;
  throw Error(fmt::format("cannot open or use a file ({}): raise the limits, or lower --jobs",
                          std::strerror(errno)));
}

}  // namespace

Descriptor::Descriptor(int opened) : number_(opened) { check(opened >= 0); }

Descriptor::~Descriptor() {
  if (is_open()) close(number_);
}

Descriptor Descriptor::in_memory() { return Descriptor(memfd_create("wilt", MFD_CLOEXEC)); }

Pipe::Pipe() {
  int ends[2];
  check(pipe2(ends, O_CLOEXEC) == 0);
  reader = Descriptor(ends[0]);
  writer = Descriptor(ends[1]);
}

size_t read_some(int file, std::string& bytes) {
  char chunk[1 << 16];
  const size_t size = std::max<ssize_t>(0, TEMP_FAILURE_RETRY(read(file, chunk, sizeof chunk)));
  bytes.append(chunk, size);
  return size;
}

std::string read_contents(int file) {
  struct stat status {};
  check(fstat(file, &status) == 0);
  std::string bytes(status.st_size, '\0');
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t size = pread(file, &bytes[done], bytes.size() - done, done);
    check(size > 0);
    done += size;
  }
  return bytes;
}

void append_to(int file, std::string_view bytes) {
  check(lseek(file, 0, SEEK_END) >= 0);
  while (!bytes.empty()) {
    const ssize_t size = write(file, bytes.data(), bytes.size());
    check(size > 0);
    bytes.remove_prefix(size);
  }
}

}  // namespace wilt
