#include "wilt/properties/model/guard_pages.h"

#include <algorithm>
#include <cstring>

#include <sys/mman.h>
#include <unistd.h>

#include "wilt/base/error.h"
#include "wilt/base/process/descriptor.h"
#include "wilt/targets/violation.h"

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
    const Descriptor file = Descriptor::in_memory();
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
  }

  void unmap() {
    if (base_ != nullptr) munmap(base_, span());
  }

  size_t span() const { return 3 * page_ + 2 * size_; }

  const size_t page_ = getpagesize();
  char* base_ = nullptr;
  size_t size_ = 0;
};

// A read-only copy of an argument, which turns to junk when it ends.
class GuardedCopy {
 public:
  GuardedCopy(Arena& arena, std::string_view bytes, uint64_t choice, size_t alignment = 1)
      : copy_(arena.place(bytes.size(), choice, alignment)),
        view_(arena.read_only(copy_), bytes.size()),
        junk_(static_cast<int>(choice >> 56)) {
    bytes.copy(copy_, bytes.size());
  }
  GuardedCopy(const GuardedCopy&) = delete;
  ~GuardedCopy() { std::memset(copy_, junk_, view_.size()); }

  std::string_view view() const { return view_; }
  template <class T>
  const T* as() const {
    return reinterpret_cast<const T*>(view_.data());
  }

 private:
  char* copy_;
  std::string_view view_;
  int junk_;
};

class Guard {
 public:
  void around(Call& call, const std::function<void()>& proceed) {
    // Placement restarts from the seed, so that a case does not depend on those before it.
    if (call.operation == Operation::create) choices_ = Random(0, bytes_of(call.seed->bytes()));
    const std::span<char> output = call.output;
    const bool saves = call.operation == Operation::save;
    if (saves || !output.empty()) guard_output(call, saves ? 0 : choices_.next());

    std::optional<GuardedCopy> bytes, offsets, seed;
    if (call.key) call.key = bytes.emplace(bytes_, *call.key, choices_.next()).view();
    if (call.batch) guard_batch(*call.batch, bytes, offsets);
    if (call.operation == Operation::load) {
      // Each length of a cut header comes only once, so that one must meet the page.
      constexpr size_t kLongestHeader = 256;
      const uint64_t choice = choices_.next();
      call.saved = bytes
                       .emplace(bytes_, call.saved,
                                call.saved.size() < kLongestHeader ? choice & ~1 : choice)
                       .view();
    }
    if (call.seed != nullptr) {
      call.seed = seed.emplace(seed_, bytes_of(call.seed->bytes()), choices_.next()).as<Seed>();
    }
    proceed();

    if (saves && call.result > output.size()) {
      require(
          std::all_of(call.output.begin(), call.output.end(), [](char c) { return c == kJunk; }),
          "saving wrote part of {} bytes into room for {}", call.result, output.size());
    } else {
      std::copy_n(call.output.begin(), saves ? call.result : output.size(), output.begin());
    }
  }

 private:
  static constexpr char kJunk = 0x5a;

  // An answer that the filter leaves unwritten reads as no in half of the calls, and else as yes.
  void guard_output(Call& call, uint64_t choice) {
    call.output = {output_.place(call.output.size(), choice), call.output.size()};
    const bool zeros = call.operation != Operation::save && choice >> 63 == 0;
    std::fill(call.output.begin(), call.output.end(), zeros ? 0 : kJunk);
  }

  // The first offset is not always 0, as when a caller passes part of a larger batch.
  void guard_batch(Keys& keys, std::optional<GuardedCopy>& bytes,
                   std::optional<GuardedCopy>& offsets) {
    constexpr size_t kLongestLead = 16;
    std::string joined(choices_.one_in(4) ? choices_.below(kLongestLead) : 0, kJunk);
    std::vector<size_t> ends{joined.size()};
    for (size_t i = 0; i < keys.size(); ++i) ends.push_back(joined.append(keys[i]).size());
    bytes.emplace(bytes_, joined, choices_.next());
    offsets.emplace(offsets_,
                    Key(reinterpret_cast<char*>(ends.data()), ends.size() * sizeof(size_t)),
                    choices_.next(), alignof(size_t));
    keys = Keys(bytes->as<char>(), offsets->as<size_t>(), keys.size());
  }

  Arena bytes_, offsets_, output_, seed_;
  Random choices_{0};
};

}  // namespace

std::unique_ptr<Target> behind_guard_pages(Target& target) {
  return intercept(target, std::bind_front(&Guard::around, std::make_shared<Guard>()));
}

}  // namespace wilt
