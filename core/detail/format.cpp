#include "wilt/core/detail/format.h"

#include <string>

#include "wilt/core/designs/design.h"
#include "wilt/core/hashes/siphash.h"

namespace wilt::detail::format {
namespace {

using Name = std::array<char, 24>;

struct Header {
  std::array<char, 8> magic{'\x89', 'w', 'i', 'l', 't', '\r', '\n', '\x1a'};
  uint16_t version = 1;
  uint16_t design = 0;
  uint16_t block_bits = 0;
  uint16_t probes = 0;
  uint64_t blocks = 0;
  uint64_t capacity = 0;
  uint64_t seed_check = 0;
  Name hash_name{};
};
static_assert(sizeof(Header) == kHeaderBytes && std::has_unique_object_representations_v<Header>);

Name padded(std::string_view text) {
  Name name{};
  text.copy(name.data(), name.size());
  return name;
}

Shape shape_of(const Header& header) {
  const Shape shape{static_cast<Design>(std::min<uint16_t>(header.design, UINT8_MAX)),
                    header.capacity, header.blocks, header.block_bits, header.probes};
  try {
    validate(shape);
  } catch (const std::invalid_argument& error) {
    throw LoadError(std::string("the saved filter's header is invalid: ") + error.what());
  }
  return shape;
}

}  // namespace

Identity identify(std::string_view hash_name, const Seed& seed, uint64_t hash_of_sample_key) {
  return {hash_name, SipHash(seed)(bytes_of(hash_of_sample_key))};
}

size_t saved_size(const Shape& shape) { return kHeaderBytes + shape.bytes() + kChecksumBytes; }

uint64_t checksum(std::string_view bytes) { return SipHash(Seed::known({}))(bytes); }

void save(const Storage& storage, const Identity& identity, char* out) {
  const Shape& shape = storage.shape();
  const Header header{.design = static_cast<uint16_t>(shape.design),
                      .block_bits = static_cast<uint16_t>(shape.block_bits),
                      .probes = static_cast<uint16_t>(shape.probes()),
                      .blocks = shape.blocks,
                      .capacity = shape.capacity,
                      .seed_check = identity.seed_check,
                      .hash_name = padded(identity.hash_name)};
  const size_t body = kHeaderBytes + shape.bytes();
  std::memcpy(out, &header, kHeaderBytes);
  std::memcpy(out + kHeaderBytes, storage.bytes().data(), shape.bytes());
  bytes_of(checksum({out, body})).copy(out + body, kChecksumBytes);
}

Storage load(std::string_view bytes, const Identity& identity) {
  if (bytes.size() < kHeaderBytes + kChecksumBytes) {
    throw LoadError("these bytes are too few to be a saved filter");
  }
  const auto header = load_word<Header>(bytes.data());
  if (header.magic != Header().magic) throw LoadError("these bytes are not a filter saved by wilt");
  if (header.version != Header().version) {
    throw LoadError("the filter was saved in format " + std::to_string(header.version) +
                    ", and this version of wilt reads format 1");
  }
  const Shape shape = shape_of(header);
  if (bytes.size() != saved_size(shape)) {
    throw LoadError("the saved filter is cut short or has grown: its header implies " +
                    std::to_string(saved_size(shape)) + " bytes, and there are " +
                    std::to_string(bytes.size()));
  }
  const size_t body = bytes.size() - kChecksumBytes;
  if (checksum(bytes.substr(0, body)) != load_word(bytes.data() + body)) {
    throw LoadError("the saved filter is damaged: its checksum is wrong");
  }
  if (header.hash_name != padded(identity.hash_name)) {
    throw LoadError("the filter was not saved with " + std::string(identity.hash_name) +
                    ": load it with the hash that it was made with");
  }
  if (header.seed_check != identity.seed_check) {
    throw LoadError("the filter was saved under another seed: load it with its own");
  }
  Storage storage(shape);
  std::memcpy(storage.bytes().data(), bytes.data() + kHeaderBytes, shape.bytes());
  spec_of(shape.design).check_loaded(storage.view());
  return storage;
}

}  // namespace wilt::detail::format
