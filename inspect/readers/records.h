// What a reader says to wilt. A reader is a program that links one format's library. It takes paths
// on standard input, each ended by a zero byte, and answers each with records on standard output.
#pragma once

#include <cstdint>
#include <exception>
#include <iostream>
#include <string>

namespace wilt {

// `size` bytes follow it.
struct ReaderRecord {
  enum Kind : uint64_t {
    part,         // the bytes are the whole of a filter, or one partition of it
    filter,       // the parts so far make one filter, and the bytes say where in the file it is
    end_of_file,  // the bytes, if there are any, say why the file could not be read
  } kind;
  uint64_t most_keys;  // of a filter, as the file records them; 0 if it does not
  uint64_t size;
};

inline void send_record(ReaderRecord::Kind kind, std::string_view bytes, uint64_t most_keys = 0) {
  const ReaderRecord record{kind, most_keys, bytes.size()};
  std::cout.write(reinterpret_cast<const char*>(&record), sizeof record) << bytes << std::flush;
}

// `read` sends a file's filters, and throws if it cannot.
inline void read_each_file(void (*read)(const std::string& path)) {
  for (std::string path; std::getline(std::cin, path, '\0');) {
    try {
      read(path);
      send_record(ReaderRecord::end_of_file, "");
    } catch (const std::exception& error) {
      send_record(ReaderRecord::end_of_file, error.what());
    }
  }
}

}  // namespace wilt
