#include "wilt/properties/model/guard_pages.h"

#include <algorithm>
#include <cstring>
#include <system_error>

#include <sys/mman.h>
#include <unistd.h>

#include "wilt/base/errors.h"
#include "wilt/base/random.h"
#include "wilt/targets/forwarding.h"

namespace wilt {
namespace {

// Memory between two inaccessible pages, mapped a second time read-only.
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  ~Arena() { unmap(); }

  // Room for `size` bytes. Half of all choices put it against the end, a quarter against the start.
  char* place(size_t size, uint64_t choice, size_t alignment = 1) {
    if (size + kSlack > size_) map(2 * size + kSlack);
    if (choice % 2 == 0) return base_ + page_ + size_ - size;
    return base_ + page_ + (choice % 4 == 1 ? 0 : choice / 4 % kSlack / alignment * alignment);
  }

  const char* read_only(const char* placed) const { return placed + page_ + size_; }

 private:
  static constexpr size_t kSlack = 64;

  void map(size_t size) {
    unmap();
    size_ = (size + page_ - 1) / page_ * page_;
    const int file = memfd_create("wilt", MFD_CLOEXEC);
    base_ =
        static_cast<char*>(mmap(nullptr, span(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    const auto view = [&](char* at, int access) {
      return mmap(at, size_, access, MAP_SHARED | MAP_FIXED, file, 0) != MAP_FAILED;
    };
    if (base_ == MAP_FAILED || ftruncate(file, size_) != 0 ||
        !view(base_ + page_, PROT_READ | PROT_WRITE) ||
        !view(base_ + 2 * page_ + size_, PROT_READ)) {
      throw Error(fmt::format("cannot map guard pages ({})", std::strerror(errno)));
    }
    close(file);
  }

  void unmap() {
    if (base_ != nullptr) munmap(base_, span());
  }

  size_t span() const { return 3 * page_ + 2 * size_; }

  const size_t page_ = getpagesize();
  char* base_ = nullptr;
  size_t size_ = 0;
};

struct Arenas {
  Arena bytes, offsets, output, seed;
  Random choices{0};
};

// A read-only copy that lasts as long as one call.
class Loan {
 public:
  Loan(Arena& arena, std::string_view bytes, uint64_t choice, size_t alignment = 1)
      : copy_(arena.place(bytes.size(), choice, alignment)),
        view_(arena.read_only(copy_), bytes.size()),
        junk_(static_cast<int>(choice >> 56)) {
    bytes.copy(copy_, bytes.size());
  }
  Loan(const Loan&) = delete;
  ~Loan() { std::memset(copy_, junk_, view_.size()); }

  std::string_view operator*() const { return view_; }

 private:
  char* copy_;
  std::string_view view_;
  int junk_;
};

class GuardedInstance final : public ForwardingInstance {
 public:
  GuardedInstance(std::unique_ptr<Instance> inner, Arenas& arenas)
      : ForwardingInstance(std::move(inner)), arenas_(arenas) {}

  bool insert_one(Key key) override { return inner().insert_one(*lend(key)); }
  bool contains_one(Key key) override { return inner().contains_one(*lend(key)); }
  bool remove(Key key) override { return inner().remove(*lend(key)); }

  size_t insert(Keys keys) override {
    size_t stored = 0;
    lend(keys, [&](Keys lent) { stored = inner().insert(lent); });
    return stored;
  }

  void locate(Keys keys, Positions& positions) override {
    lend(keys, [&](Keys lent) { inner().locate(lent, positions); });
  }

  void contains(Keys keys, uint8_t* answers) override {
    const uint64_t choice = arenas_.choices.next();
    char* out = arenas_.output.place(keys.size(), choice);
    std::memset(out, choice >> 63 == 0 ? 0 : kJunk, keys.size());
    lend(keys, [&](Keys lent) { inner().contains(lent, reinterpret_cast<uint8_t*>(out)); });
    std::copy_n(out, keys.size(), answers);
  }

  size_t save(char* out, size_t room) override {
    char* buffer = arenas_.output.place(room, 0);
    std::memset(buffer, kJunk, room);
    const size_t size = inner().save(buffer, room);
    require(size <= room || std::all_of(buffer, buffer + room, [](char c) { return c == kJunk; }),
            "wilt_save wrote part of {} bytes into room for {}", size, room);
    std::copy_n(buffer, size <= room ? size : 0, out);
    return size;
  }

 private:
  static constexpr char kJunk = 0x5a;

  Loan lend(Key key) { return {arenas_.bytes, key, arenas_.choices.next()}; }

  // The first offset is not always 0, as when a caller passes part of a larger batch.
  template <class Use>
  void lend(Keys keys, const Use& use) {
    std::string bytes(arenas_.choices.below(4) == 0 ? arenas_.choices.below(16) : 0, kJunk);
    std::vector<size_t> offsets{bytes.size()};
    for (size_t i = 0; i < keys.size(); ++i) offsets.push_back(bytes.append(keys[i]).size());
    const Loan lent_bytes = lend(bytes);
    const Loan lent_offsets(
        arenas_.offsets, {reinterpret_cast<char*>(offsets.data()), offsets.size() * sizeof(size_t)},
        arenas_.choices.next(), alignof(size_t));
    use(Keys((*lent_bytes).data(), reinterpret_cast<const size_t*>((*lent_offsets).data()),
             keys.size()));
  }

  Arenas& arenas_;
};

class GuardedTarget final : public Target {
 public:
  explicit GuardedTarget(Target& inner) : inner_(inner) {}

  const Traits& traits() const override { return inner_.traits(); }

  // Placement restarts from the seed, so that a case does not depend on those before it.
  std::unique_ptr<Instance> create(Setting setting, const Seed& seed) override {
    arenas_.choices = Random(0, bytes_of(seed.bytes()));
    return adopt(inner_.create(setting, as_seed(lend(seed))));
  }

  std::unique_ptr<Instance> load(std::string_view bytes, const Seed& seed) override {
    const Loan lent(arenas_.bytes, bytes, arenas_.choices.next());
    return adopt(inner_.load(*lent, as_seed(lend(seed))));
  }

 private:
  Loan lend(const Seed& seed) { return {arenas_.seed, bytes_of(seed), arenas_.choices.next()}; }
  static const Seed& as_seed(const Loan& loan) {
    return *reinterpret_cast<const Seed*>((*loan).data());
  }

  std::unique_ptr<Instance> adopt(std::unique_ptr<Instance> filter) {
    return filter ? std::make_unique<GuardedInstance>(std::move(filter), arenas_) : nullptr;
  }

  Target& inner_;
  Arenas arenas_;
};

}  // namespace

std::unique_ptr<Target> guarded(Target& target) { return std::make_unique<GuardedTarget>(target); }

}  // namespace wilt
