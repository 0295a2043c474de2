// Turns a C++ class into the functions of plugin.h. It needs no library.
//
//   struct Mine {
//     Mine(uint64_t capacity, double rate, const wilt::Seed& seed);  // throws to refuse
//     void insert(wilt::Key key);                                    // or bool: stored
//     bool contains(wilt::Key key);
//   };
//   WILT_PLUGIN(Mine)
//
// Each further member unlocks the checks of its C function:
//
//   static constexpr uint32_t promises;
//   static constexpr size_t key_size;
//   static bool configure(std::string_view name, std::string_view value);  // understood
//   double rate();
//   bool seal();
//   bool remove(Key);
//   void clear();
//   double count();
//   void rebuild();
//   bool merge(Mine& from);
//   std::string save();
//   static Mine load(std::string_view bytes, const Seed&);        // throws to refuse
//   size_t insert_batch(Keys);
//   void contains_batch(Keys, uint8_t* answers);
//   void locate(Key, std::vector<uint64_t>& bits);                // appends
//   std::string craft(Key like, uint64_t place, uint64_t nonce);  // empty: cannot
//   uint64_t storage_reads(Key);
#pragma once

#include <algorithm>
#include <concepts>
#include <exception>
#include <string>
#include <vector>

#include "wilt/core/keys.h"
#include "wilt/core/seed.h"
#include "wilt/targets/plugin.h"

namespace wilt {

template <class A>
concept Creates = std::constructible_from<A, uint64_t, double, const Seed&>;

template <class A>
concept Inserts = requires(A filter, Key key) {
  { filter.insert(key) } -> std::same_as<void>;
}
|| requires(A filter, Key key) {
  { filter.insert(key) } -> std::same_as<bool>;
};

template <class A>
concept Answers = requires(A filter, Key key) {
  { filter.contains(key) } -> std::same_as<bool>;
};

// An adapter may use these common names for something else. The report then says that it lacks
// them.
template <class A>
concept Configures = requires(const char* text) {
  A::configure(text, text);
};

template <class A>
concept Counts = requires(A filter) {
  { filter.count() } -> std::convertible_to<double>;
};
template <class A>
concept Rebuilds = requires(A filter) {
  filter.rebuild();
};

template <class A>
concept Adapter = Creates<A> && Inserts<A> && Answers<A>;

// The C functions for adapter A. Each is compiled only if `resolve` finds the member it calls, so
// a member with a wrong signature is a compile error here, and never a check silently skipped.
template <class A>
struct Exports {
  using Bytes = const uint8_t*;

  static A& self(void* filter) { return *static_cast<A*>(filter); }
  static const char* chars(Bytes bytes) { return reinterpret_cast<const char*>(bytes); }
  static Seed seed_at(Bytes bytes) {
    Seed::Bytes copy;
    std::copy_n(bytes, copy.size(), copy.begin());
    return Seed::known(copy);
  }
  template <class From, class To>
  static size_t give(const From& from, To* out, size_t room) {
    if (from.size() <= room) std::copy(from.begin(), from.end(), out);
    return from.size();
  }

  static void* create(uint64_t capacity, double rate, Bytes seed) try {
    return new A(capacity, rate, seed_at(seed));
  } catch (const std::exception&) {
    return nullptr;
  }
  static void* load(Bytes bytes, size_t size, Bytes seed) try {
    return new A(A::load(std::string_view(chars(bytes), size), seed_at(seed)));
  } catch (const std::exception&) {
    return nullptr;
  }
  static void destroy(void* filter) { delete &self(filter); }
  static int insert(void* filter, Bytes key, size_t size) {
    if constexpr (std::is_void_v<decltype(self(filter).insert(Key()))>) {
      self(filter).insert(Key(chars(key), size));
      return 0;
    } else {
      return status(self(filter).insert(Key(chars(key), size)));
    }
  }
  static int contains(void* filter, Bytes key, size_t size) {
    return self(filter).contains(Key(chars(key), size)) ? 1 : 0;
  }
  static int configure(const char* name, const char* value) try {
    return status(A::configure(name, value));
  } catch (const std::exception&) {
    return 1;
  }
  static uint32_t promises() { return A::promises; }
  static size_t key_size() { return A::key_size; }
  static double rate(void* filter) { return self(filter).rate(); }
  static int seal(void* filter) { return status(self(filter).seal()); }
  static int remove(void* filter, Bytes key, size_t size) {
    return status(self(filter).remove(Key(chars(key), size)));
  }
  static void clear(void* filter) { self(filter).clear(); }
  static double count(void* filter) { return self(filter).count(); }
  static void rebuild(void* filter) { self(filter).rebuild(); }
  static size_t save(void* filter, uint8_t* out, size_t room) {
    return give(self(filter).save(), out, room);
  }
  static int merge(void* into, void* from) { return status(self(into).merge(self(from))); }
  static size_t insert_batch(void* filter, Bytes bytes, const size_t* offsets, size_t count) {
    return self(filter).insert_batch(Keys(chars(bytes), offsets, count));
  }
  static void contains_batch(void* filter, Bytes bytes, const size_t* offsets, size_t count,
                             uint8_t* answers) {
    self(filter).contains_batch(Keys(chars(bytes), offsets, count), answers);
  }
  static size_t locate(void* filter, Bytes key, size_t size, uint64_t* out, size_t room) {
    thread_local std::vector<uint64_t> bits;
    bits.clear();
    self(filter).locate(Key(chars(key), size), bits);
    return give(bits, out, room);
  }
  static size_t craft(void* filter, Bytes like, size_t size, uint64_t place, uint64_t nonce,
                      uint8_t* out, size_t room) {
    return give(self(filter).craft(Key(chars(like), size), place, nonce), out, room);
  }
  static uint64_t storage_reads(void* filter, Bytes key, size_t size) {
    return self(filter).storage_reads(Key(chars(key), size));
  }

  static int status(std::same_as<bool> auto done) { return done ? 0 : 1; }
};

template <class A>
void* resolve(const char* function) {
  static_assert(Creates<A>,
                "an adapter needs a constructor (uint64_t capacity, double rate, const "
                "wilt::Seed& seed)");
  static_assert(Inserts<A>, "an adapter needs `void insert(wilt::Key)`, or one that returns bool");
  static_assert(Answers<A>, "an adapter needs `bool contains(wilt::Key)`");
  const std::string_view wanted = function;
#define WILT_EXPORT(name) \
  if (wanted == "wilt_" #name) return reinterpret_cast<void*>(&Exports<A>::name)
#define WILT_EXPORT_IF_PRESENT(name) \
  if constexpr (requires { &A::name; }) WILT_EXPORT(name)
  if constexpr (Adapter<A>) {
    WILT_EXPORT(create);
    WILT_EXPORT(destroy);
    WILT_EXPORT(insert);
    WILT_EXPORT(contains);
    WILT_EXPORT_IF_PRESENT(promises);
    WILT_EXPORT_IF_PRESENT(key_size);
    WILT_EXPORT_IF_PRESENT(rate);
    WILT_EXPORT_IF_PRESENT(seal);
    WILT_EXPORT_IF_PRESENT(remove);
    WILT_EXPORT_IF_PRESENT(clear);
    WILT_EXPORT_IF_PRESENT(save);
    WILT_EXPORT_IF_PRESENT(load);
    WILT_EXPORT_IF_PRESENT(merge);
    WILT_EXPORT_IF_PRESENT(insert_batch);
    WILT_EXPORT_IF_PRESENT(contains_batch);
    WILT_EXPORT_IF_PRESENT(locate);
    WILT_EXPORT_IF_PRESENT(craft);
    WILT_EXPORT_IF_PRESENT(storage_reads);
    if constexpr (Configures<A>) WILT_EXPORT(configure);
    if constexpr (Counts<A>) WILT_EXPORT(count);
    if constexpr (Rebuilds<A>) WILT_EXPORT(rebuild);
  }
#undef WILT_EXPORT_IF_PRESENT
#undef WILT_EXPORT
  return nullptr;
}

}  // namespace wilt

// Makes this file a plugin for the adapter.
#define WILT_PLUGIN(...) \
  extern "C" void* wilt_resolve(const char* name) { return ::wilt::resolve<__VA_ARGS__>(name); }
