// Every hash on every vector path, singly and in batches. SipHash must equal libsodium's, AES-CMAC
// OpenSSL's, and the rest their own single calls.
#include <openssl/evp.h>
#include <sodium/crypto_shorthash_siphash24.h>

#include "wilt/base/text.h"
#include "wilt/core/hashes/list.h"
#include "wilt/fuzz/own/core_inputs.h"
#include "wilt/fuzz/own/list.h"
#include "wilt/targets/builtin/core_target.h"
#include "wilt/targets/violation.h"

namespace wilt {
namespace {

template <class Hash>
uint64_t reference(const Seed& seed, Key key) {
  const auto* data = reinterpret_cast<const uint8_t*>(key.data());
  uint8_t tag[16] = {};
  if constexpr (std::is_same_v<Hash, SipHash>) {
    crypto_shorthash_siphash24(tag, data, key.size(), seed.bytes().data());
  } else if constexpr (std::is_same_v<Hash, Aes>) {
    EVP_Q_mac(nullptr, "CMAC", nullptr, "AES-128-CBC", nullptr, seed.bytes().data(),
              seed.bytes().size(), data, key.size(), tag, sizeof tag, nullptr);
  } else {
    return Hash(seed)(key);
  }
  return load_word(tag);
}

template <class Hash>
void compare(const Seed& seed, Keys keys) {
  std::vector<uint64_t> expected, batch(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) expected.push_back(reference<Hash>(seed, keys[i]));
  for_each_vector_path([&](const char* path) {
    const Hash hash(seed);
    detail::hash_batch(hash, keys, batch.data());
    for (size_t i = 0; i < keys.size(); ++i) {
      if (batch[i] == expected[i] && hash(keys[i]) == expected[i]) continue;
      throw Violation(Symptom::wrong_answer,
                      fmt::format("{} on {} is wrong for {}, key {} of {}", Hash::name, path,
                                  show_key(keys[i]), i + 1, keys.size()));
    }
  });
}

}  // namespace

void fuzz_hashes(std::string_view bytes) {
  Input input(bytes);
  const std::string name = input.pick(core_hash_names());
  const Seed seed = decode_seed(input);
  const bool is_fixed = input.byte() % 2 == 0;
  const size_t count = input.byte() % 40, width = is_fixed ? input.count(9) : 0;
  std::vector<size_t> offsets{input.byte() % 8};
  while (offsets.size() <= count) {
    offsets.push_back(offsets.back() + (is_fixed ? width : input.count(9)));
  }
  // No larger than the keys, so that ASan sees a read past the last.
  std::vector<char> text(std::max<size_t>(offsets.back(), 1));
  Random(count).bytes(text.size()).copy(text.data(), text.size());
  input.take().copy(text.data(), text.size());
  const Keys keys = is_fixed ? Keys::fixed(text.data() + offsets[0], width, count)
                             : Keys(text.data(), offsets.data(), count);
  for_each_hash([&]<class Hash>(std::type_identity<Hash>) {
    if (Hash::name == name) compare<Hash>(seed, keys);
  });
}

}  // namespace wilt
