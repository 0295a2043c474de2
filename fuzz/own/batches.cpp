// Any shape of any design: batches and single calls, on every vector path, give one filter.
#include "wilt/core/designs/design.h"
#include "wilt/fuzz/own/core_inputs.h"
#include "wilt/fuzz/own/list.h"
#include "wilt/targets/builtin/bit_model.h"
#include "wilt/targets/violation.h"

namespace wilt {
namespace {

using detail::Storage;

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

}  // namespace

void fuzz_batches(std::string_view bytes) {
  Input input(bytes);
  // Seldom, because it is slow: enough blocks for huge pages, or enough keys for threads.
  const uint64_t size = input.number(2);
  const Shape shape = decode_shape(input, decode_design(input), size == 1 ? 13 : 6);
  const Seed seed = decode_seed(input);
  const KeyList keys = decode_keys(input, size == 2 ? 15 : 8), others = decode_keys(input, 6);
  const uint64_t hash = input.number(8), block = input.number(2) % shape.blocks;

  const std::string expected = saved_from_single_calls(shape, seed, keys);
  for_each_vector_path([&](const char* path) {
    const auto filter = filter_of(shape, seed, keys);
    require(filter->save() == expected, "{} from a batch on {} differs from single calls",
            name_of(shape.design), path);
    for (size_t i = 0; i < keys.size(); ++i) {
      require(filter->may_contain(keys[i]), "{} on {} lost a key", name_of(shape.design), path);
    }
    require_batch_agrees(*filter, keys.view().slice(0, 300));
    require_batch_agrees(*filter, others);
    check_aim(filter->storage(), hash, block);
    check_home(filter->storage(), hash);
  });
}

}  // namespace wilt
