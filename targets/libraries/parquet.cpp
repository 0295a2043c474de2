// Parquet's split-block Bloom filter, from Apache Arrow, sized by Arrow's own rule. It is a
// pipe server, because conda-forge's Arrow needs a newer C++ runtime than wilt may have loaded.
#include <stdexcept>

#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <parquet/bloom_filter.h>
#include <parquet/properties.h>

#include "wilt/targets/adapter.h"
#include "wilt/targets/pipe/serve.h"
#include "wilt/targets/plugin/plugin_target.h"

namespace wilt {
namespace {

using Filter = parquet::BlockSplitBloomFilter;

class Parquet {
 public:
  // The sizing rule stops at a documented largest size, where it no longer promises the rate.
  Parquet(uint64_t capacity, double rate, const Seed&) {
    const uint32_t bytes = Filter::OptimalNumOfBytes(capacity, rate);
    if (bytes >= Filter::kMaximumBloomFilterBytes) throw std::invalid_argument("too large");
    filter_.Init(bytes);
  }

  static Parquet load(std::string_view bytes, const Seed&) {
    arrow::io::BufferReader input(arrow::Buffer::FromString(std::string(bytes)));
    return Parquet(Filter::Deserialize(parquet::ReaderProperties(), &input, bytes.size()));
  }

  void insert(Key key) { filter_.InsertHash(hash_of(key)); }
  bool contains(Key key) { return filter_.FindHash(hash_of(key)); }

  std::string save() {
    const auto output = arrow::io::BufferOutputStream::Create().ValueOrDie();
    filter_.WriteTo(output.get());
    return output->Finish().ValueOrDie()->ToString();
  }

  // As the Parquet format specifies: one bit in each of a block's eight words.
  void locate(Key key, std::vector<uint64_t>& bits) {
    constexpr uint32_t kSalts[] = {0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d,
                                   0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31};
    const uint64_t hash = hash_of(key);
    uint64_t word = ((hash >> 32) * (filter_.GetBitsetSize() / 32) >> 32) * 8;
    for (const uint32_t salt : kSalts) {
      bits.push_back(32 * word++ + (static_cast<uint32_t>(hash) * salt >> 27));
    }
  }

 private:
  explicit Parquet(Filter filter) : filter_(std::move(filter)) {}

  uint64_t hash_of(Key key) {
    const parquet::ByteArray value(key);
    return filter_.Hash(&value);
  }

  Filter filter_;
};

}  // namespace
}  // namespace wilt

int main() {
  wilt::serve([] { return wilt::plugin_target("parquet", wilt::resolve<wilt::Parquet>); });
}
