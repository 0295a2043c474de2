// Any shape of any design: batches and single calls, on every vector path, give one filter.
#include "wilt/core/concurrent.h"
#include "wilt/core/designs/design.h"
#include "wilt/core/mapped.h"
#include "wilt/fuzz/own/core_inputs.h"
#include "wilt/fuzz/own/list.h"
#include "wilt/targets/builtin/bit_model.h"
#include "wilt/targets/violation.h"

namespace wilt {
namespace {

using detail::Storage;

constexpr size_t kSample = 300;  // keys: more than a batch call holds at a time

std::string saved_from_single_calls(const Shape& shape, const Seed& seed, Keys keys) {
  if (is_built_once(shape.design)) {
    Builder builder(seed);
    for (size_t i = keys.size(); i-- > 0;) builder.add(keys[i]);  // the order must not matter
    return builder.build(shape).save();
  }
  Filter filter(shape, seed);
  for (size_t i = 0; i < keys.size(); ++i) filter.insert(keys[i]);
  return filter.save();
}

// The place is a block, or a bit if there are no blocks.
void check_aim(const Storage& storage, uint64_t hash, uint64_t place) {
  const Shape& shape = storage.shape();
  const std::optional<BitModel> model = bit_model_of(shape.design);
  if (!model) return;
  const uint64_t aimed = model->aim(shape, hash, place);
  std::vector<uint64_t> bits(shape.probes());
  model->locate(storage.view(), {&aimed, 1}, bits.data());
  const auto is_there = [&](uint64_t bit) { return bit / shape.block_bits == place; };
  require(shape.has_blocks() ? std::all_of(bits.begin(), bits.end(), is_there) : bits[0] == place,
          "an aimed hash missed its place");
}

void check_home(Storage storage, uint64_t hash) {
  const Shape& shape = storage.shape();
  if (!shape.has_blocks() || is_built_once(shape.design)) return;
  const uint64_t home = detail::spec_of(shape.design).place(storage.view(), hash).block;
  const Storage before = storage;
  storage.insert(hash);
  std::memcpy(storage.view().block(home), before.view().block(home), shape.block_bits / 8);
  require(std::memcmp(storage.bytes().data(), before.bytes().data(), shape.bytes()) == 0,
          "an insert changed another block than its home");
}

std::vector<Key> views_of(Keys keys) {
  std::vector<Key> views(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) views[i] = keys[i];
  return views;
}

// Half of the keys go in as a range, and the rest singly.
void check_concurrent(const AnyFilter& plain, Keys keys, Keys others) {
  if (is_built_once(plain.shape().design)) return;
  ConcurrentFilter filter(plain.shape(), plain.seed());
  filter.insert(views_of(keys.slice(0, keys.size() / 2)));
  for (const Key key : views_of(keys.slice(keys.size() / 2))) filter.insert(key);
  require(filter.save() == plain.save(), "a ConcurrentFilter sets other bits");
  require_same_answers(filter, plain, others);
}

// At an address that no vector is aligned to.
void check_mapped(const AnyFilter& filter, Keys keys) {
  const std::string shifted = ' ' + filter.save();
  require_same_answers(MappedFilter(std::string_view(shifted).substr(1), filter.seed()), filter,
                       keys);
}

// A filter that was cleared, or built again, is the one that its shape and seed describe.
void check_next_salt(const Shape& shape, const Seed& seed, Keys keys) {
  const auto require_described = [&](const AnyFilter& filter) {
    require(filter.shape().salt == shape.salt + 1, "the salt did not move on");
    require(filter.save() == filter_of(filter.shape(), seed, keys)->save(),
            "a shape does not carry its salt");
  };
  if (is_built_once(shape.design)) {
    Builder builder(seed);
    builder.build(shape);
    builder.add(views_of(keys));
    return require_described(builder.build(shape));
  }
  Filter filter(shape, seed);
  filter.insert("old");
  filter.clear();
  filter.insert(keys);
  require_described(filter);
}

// Runs of hashes in arithmetic progression, as someone who can invert the hash might choose them.
std::vector<uint64_t> decode_hashes(Input& input) {
  std::vector<uint64_t> hashes;
  for (unsigned runs = input.byte() % 8; runs > 0; --runs) {
    const uint64_t first = input.number(8), step = input.number(8);
    for (uint64_t i = input.byte(); i > 0; --i) hashes.push_back(first + i * step);
  }
  return hashes;
}

void check_chosen_hashes(Shape shape, std::vector<uint64_t> hashes) {
  if (!is_built_once(shape.design)) return;
  shape.salt = 0;
  detail::sort_distinct(shape.design, hashes);
  const Storage storage = detail::build(shape, Seed::known({}), hashes);
  require(storage.shape().stashed <= hashes.size(), "the stash has more entries than keys");
  require_in_range(storage.health(), storage.shape());
  const auto as_they_are = [](const Keys& keys, uint64_t* out) {
    for (size_t i = 0; i < keys.size(); ++i) out[i] = load_word(keys[i].data());
  };
  std::vector<uint8_t> answers(hashes.size());
  storage.contains(detail::Hasher(as_they_are), Keys::of(hashes), answers.data());
  for (size_t i = 0; i < hashes.size(); ++i) {
    require(answers[i] == 1 && storage.contains(hashes[i]), "{} lost a chosen hash",
            name_of(shape.design));
  }
}

}  // namespace

void fuzz_batches(std::string_view bytes) {
  Input input(bytes);
  // Seldom, because it is slow: enough blocks for huge pages, or enough keys for threads.
  const uint64_t size = input.number(2);
  Shape shape = decode_shape(input, decode_design(input), size == 1 ? 13 : 6);
  const Seed seed = decode_seed(input);
  const KeyList keys = decode_keys(input, size == 2 ? 15 : 8), others = decode_keys(input, 6);
  const uint64_t hash = input.number(8), block = input.number(2) % shape.blocks;
  // Behind a word, so that inputs saved before there were salts keep their meaning.
  if (input.take(4) == "salt") shape.salt = input.byte();
  if (input.take(6) == "chosen") check_chosen_hashes(shape, decode_hashes(input));

  const std::string expected = saved_from_single_calls(shape, seed, keys);
  for_each_vector_path([&](const char* path) {
    const auto filter = filter_of(shape, seed, keys);
    require(filter->save() == expected, "{} from a batch on {} differs from single calls",
            name_of(shape.design), path);
    for (size_t i = 0; i < keys.size(); ++i) {
      require(filter->may_contain(keys[i]), "{} on {} lost a key", name_of(shape.design), path);
    }
    require_batch_agrees(*filter, keys.view().slice(0, kSample));
    require_batch_agrees(*filter, others);
    check_aim(filter->storage(), hash, block);
    check_home(filter->storage(), hash);
    check_concurrent(*filter, keys, others);
    check_mapped(*filter, keys.view().slice(0, kSample));
    check_mapped(*filter, others);
  });
  check_next_salt(shape, seed, keys.view().slice(0, kSample));
}

}  // namespace wilt
