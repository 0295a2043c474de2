// Calls that would lose keys, beside their sound neighbours. check.py compiles this, and never runs
// it.
#include "wilt/core/filter.h"
#include "wilt/core/mapped.h"
#include "wilt/core/parquet.h"

using wilt::bytes_of;
using wilt::Key;
using wilt::Keys;

uint64_t next_id();

struct Pair {
  uint32_t first, second;
};
struct Named {
  const char* name;
};
struct Parts {
  uint64_t id;
  const char* parts[2];
};
struct Numbers {
  Pair pairs[2];
  std::array<uint64_t, 300> more;
};

// Like a transform view, which clang 14 cannot compile, it makes each element when asked.
template <class Element>
struct Made {
  struct Iterator {
    using value_type = Element;
    using difference_type = ptrdiff_t;
    Element operator*() const;
    Iterator& operator++();
    Iterator operator++(int);
    bool operator==(const Iterator&) const;
  };
  Iterator begin() const;
  Iterator end() const;
  const Element* data() const;
  size_t size() const;
};

struct Padded {
  uint8_t kind;
  uint64_t id;
};

void sound(wilt::Filter<>& filter, wilt::ParquetFilter& column, uint64_t id, uint32_t narrow) {
  filter.insert(7);
  filter.insert(bytes_of(id));
  filter.insert(bytes_of(next_id()));
  filter.insert(bytes_of<uint32_t>(narrow));
  filter.insert(bytes_of<uint32_t>(7));
  filter.insert(bytes_of(Pair{1, 2}));
  filter.insert(wilt::KeyList{"ada", bytes_of(next_id())});
  filter.insert(std::string(bytes_of(next_id())).append("ada"));
  filter.insert({"ada", 3});
  filter.insert(bytes_of(Numbers{}));
  filter.insert(Made<decltype(bytes_of(next_id()))>());
  filter.insert(Made<Key>());
  std::vector<Key>().emplace_back(bytes_of(id));
  auto key = id > 0 ? bytes_of(id) : "ada";
  key = Key("grace");
  column.insert(wilt::KeyList{"ada"}.view());
  column.insert(int64_t{7});
  column.insert(bytes_of<int32_t>(7));
  column.insert(std::vector<std::string>{"ada"});
}

#ifndef REFUSED

void doubtful(wilt::Filter<>& filter, uint32_t narrow, const std::vector<int>& numbers) {
  filter.may_contain(bytes_of(7));       // warns
  filter.may_contain(bytes_of(narrow));  // warns
  filter.insert(Keys::of(numbers));      // warns
  const Key kept = bytes_of(next_id());  // warns
  filter.insert(kept);
  std::vector<Key> many;
  many.push_back(bytes_of(next_id()));  // warns
}

#else

void wrong(wilt::Filter<>& filter, wilt::ParquetFilter& column, std::span<const uint64_t> span,
           const std::string& text, const std::array<const char*, 2>& pointers) {
  filter.insert(bytes_of(span));                       // refused
  filter.insert(bytes_of(text));                       // refused
  filter.insert(bytes_of(text.data()));                // refused
  filter.insert(bytes_of(pointers));                   // refused
  filter.insert(bytes_of(Named{"ada"}));               // refused
  filter.insert(bytes_of(Padded{}));                   // refused
  filter.insert(bytes_of(0.5));                        // refused
  filter.insert(Keys::of(text));                       // refused
  filter.insert(Keys::of(pointers));                   // refused
  filter.insert({"ada", "grace"});                     // refused
  filter.insert(std::vector<uint8_t>{1, 2});           // refused
  filter.insert(std::vector<char>{'a'});               // refused
  filter.insert('a');                                  // refused
  filter.insert(0.5);                                  // refused
  filter.insert(nullptr);                              // refused
  wilt::MappedFilter<>(filter.save(), filter.seed());  // refused
  column.insert(7);                                    // refused
  column.insert(std::vector<int32_t>{7});              // refused
}

void also_wrong(wilt::Filter<>& filter, wilt::ParquetFilter& column, int32_t number,
                const Made<uint64_t>& strided, const std::array<Key, 2>& views) {
  std::vector<Key> many;
  const auto loaded = wilt::ParquetFilter::load(column.save(), column.seed());
  filter.insert(Made<decltype(bytes_of<int32_t>(number))>());  // refused
  many.emplace_back(bytes_of(next_id()));                      // refused
  filter.insert(Keys::of(strided));                            // refused
  filter.insert(bytes_of(Parts{}));                            // refused
  filter.insert(bytes_of(views));                              // refused
  loaded.may_contain(7);                                       // refused
  column.insert(wilt::KeyList{7, 8});                          // refused
  column.may_contain(wilt::KeyList{7, 8}, {});                 // refused
}

#endif
