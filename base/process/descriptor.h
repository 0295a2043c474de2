// Open files of the operating system. Failures are thrown as Error.
#pragma once

#include <string>
#include <utility>

namespace wilt {

// Closes itself, and is not inherited by a program that this one executes.
class Descriptor {
 public:
  Descriptor() = default;
  // Takes the result of a system call that opens a file with O_CLOEXEC.
  explicit Descriptor(int opened);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  static Descriptor in_memory();

  bool is_open() const { return number_ >= 0; }
  operator int() const { return number_; }

 private:
  int number_ = -1;
};

struct Pipe {
  Pipe();
  Descriptor reader, writer;
};

// Appends what one read gives, and returns its size: 0 at the end of the file.
size_t read_some(int file, std::string& bytes);

// Of a regular file, wherever its position is.
std::string read_contents(int file);
void append_to(int file, std::string_view bytes);

}  // namespace wilt
