// The operations of the contract (plugin.h): their table, their form in C++, and the wrapper that
// lets them be intercepted. These stand together because a new operation needs an entry in each.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "wilt/core/keys.h"
#include "wilt/core/seed.h"

namespace wilt {

// X(name, its letter in the pipe protocol or 0, whether every filter has it)
#define WILT_OPERATIONS(X)     \
  X(create, 'c', true)         \
  X(destroy, 'd', true)        \
  X(insert, 'i', true)         \
  X(contains, 'q', true)       \
  X(insert_batch, 0, false)    \
  X(contains_batch, 0, false)  \
  X(rate, 'p', false)          \
  X(seal, 'b', false)          \
  X(remove, 'r', false)        \
  X(clear, 'z', false)         \
  X(save, 's', false)          \
  X(load, 'l', false)          \
  X(merge, 'm', false)         \
  X(locate, 'w', false)        \
  X(craft, 'k', false)         \
  X(configure, 'o', false)     \
  X(storage_reads, 'g', false) \
  X(count, 'n', false)         \
  X(rebuild, 'u', false)

#define WILT_ENUMERATOR(name, letter, required) name,
enum class Operation { WILT_OPERATIONS(WILT_ENUMERATOR) };
#undef WILT_ENUMERATOR

struct OperationRow {
  Operation operation;
  std::string_view name;  // the C function's is this after "wilt_"
  char letter;
  bool required;
};

#define WILT_ROW(name, letter, required) {Operation::name, #name, letter, required},
inline constexpr OperationRow kOperations[] = {WILT_OPERATIONS(WILT_ROW)};
#undef WILT_ROW

constexpr const OperationRow& row_of(Operation operation) {
  return kOperations[static_cast<size_t>(operation)];
}

struct Setting {
  uint64_t capacity = 0;
  double rate = 0;

  bool operator==(const Setting&) const = default;
};

// The bit positions of each key in a batch.
struct Positions {
  std::vector<uint64_t> bits;
  std::vector<size_t> offsets{0};

  size_t size() const { return offsets.size() - 1; }
  std::span<const uint64_t> operator[](size_t key) const {
    return {bits.data() + offsets[key], offsets[key + 1] - offsets[key]};
  }
};

// One filter. Unlike the contract, this puts batches first.
class Instance {
 public:
  virtual ~Instance() = default;

  // Returns how many leading keys were stored.
  virtual size_t insert(Keys keys) = 0;
  // Writes one byte for each key; nonzero means maybe.
  virtual void contains(Keys keys, uint8_t* answers) = 0;
  virtual bool insert_one(Key key);
  virtual bool contains_one(Key key);

  // These two may be called on any filter.
  virtual bool seal() { return true; }
  virtual std::optional<double> own_rate() { return std::nullopt; }

  // These only if its Traits have the operation.
  virtual bool remove(Key) { lacks(Operation::remove); }
  virtual void clear() { lacks(Operation::clear); }
  virtual double count() { lacks(Operation::count); }
  virtual void rebuild() { lacks(Operation::rebuild); }
  virtual size_t save(char* /*out*/, size_t /*room*/) { lacks(Operation::save); }
  virtual bool merge(Instance& /*from the same target*/) { lacks(Operation::merge); }
  virtual void locate(Keys, Positions& /*replaced*/) { lacks(Operation::locate); }
  virtual std::optional<std::string> craft(Key /*like*/, uint64_t /*place*/, uint64_t /*nonce*/) {
    lacks(Operation::craft);
  }
  virtual uint64_t storage_reads(Keys) { lacks(Operation::storage_reads); }  // of all together

  std::string saved();
  std::vector<uint8_t> answers(Keys keys);

  [[noreturn]] static void lacks(Operation operation);
};

// One call on its way to a filter, as an interceptor sees it. What does not apply stays empty.
struct Call {
  Operation operation;
  std::optional<Key> key;
  std::optional<Keys> batch;
  std::span<char> output;      // the room for a batch's answers, or for saved bytes
  std::string_view saved;      // the bytes to load
  const Seed* seed = nullptr;  // to create or load with
  Setting setting;             // of the filter; for a loaded one, the capacity is its size
  Instance* filter = nullptr;  // that receives the call; after create or load, the new one
  Instance* source = nullptr;  // of a merge
  size_t result = 0;           // afterwards: the keys stored, the size saved, or 1 for yes or done
};

// Sees every call. It may change the arguments before it goes on with `proceed`, or do the work
// itself and set the result. It must not throw from a destroy.
using Interceptor = std::function<void(Call& call, const std::function<void()>& proceed)>;

class InterceptedInstance final : public Instance {
 public:
  InterceptedInstance(std::unique_ptr<Instance> inner, Setting setting,
                      const Interceptor& interceptor)
      : inner_(std::move(inner)), setting_(setting), interceptor_(interceptor) {}

  ~InterceptedInstance() override {
    pass({Operation::destroy}, [this](Call&) { inner_.reset(); });
  }
  size_t insert(Keys keys) override {
    return pass({.operation = Operation::insert_batch, .batch = keys},
                [this](Call& call) { call.result = inner_->insert(*call.batch); });
  }
  void contains(Keys keys, uint8_t* answers) override {
    const std::span output(reinterpret_cast<char*>(answers), keys.size());
    pass({.operation = Operation::contains_batch, .batch = keys, .output = output},
         [this](Call& call) {
           inner_->contains(*call.batch, reinterpret_cast<uint8_t*>(call.output.data()));
         });
  }
  bool insert_one(Key key) override {
    return pass({Operation::insert, key},
                [this](Call& call) { call.result = inner_->insert_one(*call.key); });
  }
  bool contains_one(Key key) override {
    return pass({Operation::contains, key},
                [this](Call& call) { call.result = inner_->contains_one(*call.key); });
  }
  bool seal() override {
    return pass({Operation::seal}, [this](Call& call) { call.result = inner_->seal(); });
  }
  std::optional<double> own_rate() override {
    std::optional<double> rate;
    pass({Operation::rate}, [&](Call&) { rate = inner_->own_rate(); });
    return rate;
  }
  bool remove(Key key) override {
    return pass({Operation::remove, key},
                [this](Call& call) { call.result = inner_->remove(*call.key); });
  }
  void clear() override {
    pass({Operation::clear}, [this](Call&) { inner_->clear(); });
  }
  double count() override {
    double count = 0;
    pass({Operation::count}, [&](Call&) { count = inner_->count(); });
    return count;
  }
  void rebuild() override {
    pass({Operation::rebuild}, [this](Call&) { inner_->rebuild(); });
  }
  size_t save(char* out, size_t room) override {
    return pass({.operation = Operation::save, .output = {out, room}}, [this](Call& call) {
      call.result = inner_->save(call.output.data(), call.output.size());
    });
  }
  bool merge(Instance& from) override {
    Instance* const source = static_cast<InterceptedInstance&>(from).inner_.get();
    return pass({.operation = Operation::merge, .source = source},
                [this](Call& call) { call.result = inner_->merge(*call.source); });
  }
  void locate(Keys keys, Positions& positions) override {
    pass({.operation = Operation::locate, .batch = keys},
         [&](Call& call) { inner_->locate(*call.batch, positions); });
  }
  std::optional<std::string> craft(Key like, uint64_t place, uint64_t nonce) override {
    std::optional<std::string> key;
    pass({Operation::craft, like},
         [&](Call& call) { key = inner_->craft(*call.key, place, nonce); });
    return key;
  }
  uint64_t storage_reads(Keys keys) override {
    return pass({.operation = Operation::storage_reads, .batch = keys},
                [this](Call& call) { call.result = inner_->storage_reads(*call.batch); });
  }

 private:
  template <class Perform>
  size_t pass(Call call, const Perform& perform) {
    call.setting = setting_;
    call.filter = inner_.get();
    interceptor_(call, [&] { perform(call); });
    return call.result;
  }

  std::unique_ptr<Instance> inner_;
  Setting setting_;
  const Interceptor& interceptor_;
};

}  // namespace wilt
