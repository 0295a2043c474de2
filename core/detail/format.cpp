#include "wilt/core/detail/format.h"

#include <istream>
#include <ostream>
#include <string>

#include "wilt/core/designs/design.h"
#include "wilt/core/hashes/private/siphash_variants.h"
#include "wilt/core/hashes/siphash.h"

namespace wilt::detail::format {
namespace {

// A filter is saved in the oldest version that can hold it.
constexpr uint16_t kShort = 1, kLong = 2;

using Name = std::array<char, 24>;

struct Header {
  std::array<char, 8> magic{'\x89', 'w', 'i', 'l', 't', '\r', '\n', '\x1a'};
  uint16_t version = kShort;
  uint16_t design = 0;
  uint16_t block_bits = 0;
  uint16_t probes = 0;
  uint64_t blocks = 0;
  uint64_t capacity = 0;
  uint64_t seed_check = 0;
  Name hash_name{};
  // Only in version 2. The zeros keep the blocks of a mapped file on cache lines.
  uint64_t salt = 0;
  uint64_t stashed = 0;
  std::array<uint64_t, 6> zeros{};
};
constexpr size_t kShortHeaderBytes = offsetof(Header, salt);
static_assert(kShortHeaderBytes == 64 && sizeof(Header) == 128);

uint16_t version_of(const Shape& shape) {
  return shape.salt == 0 && shape.stashed == 0 ? kShort : kLong;
}

size_t header_size(uint16_t version) {
  return version == kLong ? sizeof(Header) : kShortHeaderBytes;
}

std::string_view saved_bytes(const Header& header) {
  return bytes_of(header).substr(0, header_size(header.version));
}

Name padded(std::string_view text) {
  Name name{};
  text.copy(name.data(), name.size());
  return name;
}

Header header_of(const Shape& shape, const Identity& identity) {
  return {.version = version_of(shape),
          .design = static_cast<uint16_t>(shape.design),
          .block_bits = static_cast<uint16_t>(shape.block_bits),
          .probes = static_cast<uint16_t>(shape.probes()),
          .blocks = shape.blocks,
          .capacity = shape.capacity,
          .seed_check = identity.seed_check,
          .hash_name = padded(identity.hash_name),
          .salt = shape.salt,
          .stashed = shape.stashed};
}

// `read(out, size)` gives the next bytes, and returns how many there were.
template <class Read>
Header read_header(Read read) {
  Header header;
  const auto read_part = [&](size_t from, size_t to) {
    if (read(reinterpret_cast<char*>(&header) + from, to - from) == to - from) return;
    throw LoadError("these bytes are too few to be a saved filter");
  };
  read_part(0, kShortHeaderBytes);
  if (header.magic != Header().magic) throw LoadError("these bytes are not a filter saved by wilt");
  if (header.version == kShort) return header;
  if (header.version != kLong) {
    throw LoadError("the filter was saved in format " + std::to_string(header.version) +
                    ", and this version of wilt reads formats 1 and 2");
  }
  read_part(kShortHeaderBytes, sizeof header);
  if ((header.salt == 0 && header.stashed == 0) || header.zeros != Header().zeros) {
    throw LoadError("the saved filter's header is invalid: its second half is damaged");
  }
  return header;
}

Shape shape_of(const Header& header) {
  const auto design = static_cast<Design>(std::min<uint16_t>(header.design, UINT8_MAX));
  const Shape shape{design,        header.capacity, header.blocks, header.block_bits,
                    header.probes, header.salt,     header.stashed};
  try {
    validate(shape);
  } catch (const std::invalid_argument& error) {
    throw LoadError(std::string("the saved filter's header is invalid: ") + error.what());
  }
  return shape;
}

void check_size(const Shape& shape, size_t size) {
  if (size == saved_size(shape)) return;
  throw LoadError("the saved filter is cut short or has grown: its header implies " +
                  std::to_string(saved_size(shape)) + " bytes, and there are " +
                  std::to_string(size));
}

void check_contents(const Header& header, const Storage& storage, uint64_t saved_checksum,
                    const Identity& identity) {
  SipHashStream sum(Seed::known({}));
  sum.add(saved_bytes(header));
  sum.add({reinterpret_cast<const char*>(storage.bytes().data()), storage.bytes().size()});
  if (sum.finish() != saved_checksum) {
    throw LoadError("the saved filter is damaged: its checksum is wrong");
  }
  if (!identity.matches_any && header.hash_name != padded(identity.hash_name)) {
    throw LoadError("the filter was not saved with " + std::string(identity.hash_name) +
                    ": load it with the hash that it was made with");
  }
  if (!identity.matches_any && header.seed_check != identity.seed_check) {
    throw LoadError("the filter was saved under another seed: load it with its own");
  }
  spec_of(storage.shape().design).check_loaded(storage.view());
}

// How many bytes `read` took. A stream may be set to throw at its end, which is no failure to read.
size_t bytes_taken(std::istream& in, const std::function<void()>& read) {
  try {
    read();
  } catch (const std::ios::failure&) {
    if (in.bad()) throw;
  }
  if (in.bad()) throw std::ios::failure("the filter could not be read");
  return in.gcount();
}

// A damaged header may claim more memory than there is. The stream is then found to be short.
Storage allocate_for(std::istream& in, const Shape& shape) {
  try {
    return Storage(shape);
  } catch (const std::bad_alloc&) {
    const size_t rest = bytes_taken(in, [&] { in.ignore(shape.bytes() + kChecksumBytes); });
    check_size(shape, header_size(version_of(shape)) + rest);
    throw;
  }
}

}  // namespace

Identity identify(std::string_view hash_name, const Seed& seed, uint64_t hash_of_sample_key) {
  return {hash_name, SipHash(seed)(bytes_of(hash_of_sample_key))};
}

size_t saved_size(const Shape& shape) {
  return header_size(version_of(shape)) + shape.bytes() + kChecksumBytes;
}

uint64_t checksum(std::string_view bytes) { return SipHash(Seed::known({}))(bytes); }

void save(const Storage& storage, const Identity& identity,
          const std::function<void(std::string_view)>& write) {
  const View& view = storage.view();
  SipHashStream sum(Seed::known({}));
  const auto write_summed = [&](std::string_view piece) {
    sum.add(piece);
    write(piece);
  };
  write_summed(saved_bytes(header_of(view.shape, identity)));
  // Each piece is copied, so that the checksum covers just what is written, whoever is inserting.
  constexpr size_t kPieceBytes = 256 << 10;
  const size_t size = view.shape.bytes();
  std::string piece;
  for (size_t at = 0; at < size; at += kPieceBytes) {
    piece.resize(std::min(kPieceBytes, size - at));
    view.copy_out(at, piece.size(), piece.data());
    write_summed(piece);
  }
  const uint64_t total = sum.finish();
  write(bytes_of(total));
}

void save(const Storage& storage, const Identity& identity, std::ostream& out) {
  const auto check = [&] {
    if (!out) throw std::ios::failure("the filter could not be written to the stream");
  };
  save(storage, identity, [&](std::string_view piece) {
    out.write(piece.data(), piece.size());
    check();
  });
  out.flush();
  check();
}

Storage borrow(std::string_view bytes, const Identity& identity,
               std::shared_ptr<const void> owner) {
  std::string_view rest = bytes;
  const Header header = read_header([&](char* out, size_t size) {
    const size_t count = rest.copy(out, size);
    rest.remove_prefix(count);
    return count;
  });
  const Shape shape = shape_of(header);
  check_size(shape, bytes.size());
  Storage storage = Storage::borrow(shape, rest.data(), std::move(owner));
  check_contents(header, storage, load_word(rest.data() + shape.bytes()), identity);
  return storage;
}

Storage load(std::istream& in, const Identity& identity) {
  if (!in) throw std::ios::failure("the stream to load a filter from is not open, or has failed");
  size_t total = 0;
  const auto read = [&](void* out, size_t size) {
    const size_t count = bytes_taken(in, [&] { in.read(static_cast<char*>(out), size); });
    total += count;
    return count;
  };
  const Header header = read_header(read);
  const Shape shape = shape_of(header);
  Storage storage = allocate_for(in, shape);
  uint64_t saved_checksum = 0;
  read(storage.bytes().data(), shape.bytes());
  read(&saved_checksum, kChecksumBytes);
  check_size(shape, total);
  check_contents(header, storage, saved_checksum, identity);
  return storage;
}

}  // namespace wilt::detail::format
