// Messages are in CBOR, which unlike JSON's text carries any bytes in a string.
#include "wilt/audit/isolation/messages.h"

#include <cstring>

#include <nlohmann/json.hpp>

#include "wilt/base/process/descriptor.h"
#include "wilt/core/detail/words.h"

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& to, const std::optional<T>& from) { to = from ? json(*from) : json(); }
  static void from_json(const json& from, std::optional<T>& to) {
    to = from.is_null() ? std::nullopt : std::optional(from.get<T>());
  }
};

namespace wilt {

using nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Setting, capacity, rate)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ending, signal, status)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Figures, block_bits, honest_fills, chosen_fills, ideal_fills,
                                   budgets, damage)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MeasuredRate, measured, promised)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Failure, symptom, summary, example, ending, basis, conditions,
                                   circumstances, cause)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, status, summary, reason, failures, rate, figures,
                                   trusted)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Task, kind, check, run_seed, deep, setting, options, against)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, kind, number, outcome, text, seconds_per_key,
                                   follows_seed)

namespace {

std::string to_bytes(const json& message) {
  std::string bytes;
  json::to_cbor(message, bytes);
  return bytes;
}

}  // namespace

void write_task(int file, const Task& task) { append_to(file, to_bytes(task)); }

Task read_task(int file) { return json::from_cbor(read_contents(file)).get<Task>(); }

// Each record follows its size.
void append_record(int file, const Record& record) {
  const std::string bytes = to_bytes(record);
  const uint64_t size = bytes.size();
  append_to(file, std::string(bytes_of(size)) + bytes);
}

std::vector<Record> read_records(int file) {
  const std::string bytes = read_contents(file);
  std::vector<Record> records;
  try {
    for (std::string_view rest = bytes; rest.size() > sizeof(uint64_t);) {
      const std::string_view record = rest.substr(sizeof(uint64_t), load_word(rest.data()));
      records.push_back(json::from_cbor(record).get<Record>());
      rest.remove_prefix(sizeof(uint64_t) + record.size());
    }
  } catch (const json::exception&) {
    return records;  // the process was killed as it wrote, or the target scribbled on the file
  }
  return records;
}

// The count, the offsets, and the bytes.
void write_keys(int file, const KeyList& keys) {
  const Keys view = keys.view();
  const uint64_t count = keys.size();
  append_to(file, bytes_of(count));
  append_to(file, {reinterpret_cast<const char*>(view.offsets()), (count + 1) * sizeof(size_t)});
  append_to(file, {view.bytes(), view.offsets()[count]});
}

KeyList read_keys(int file) {
  const std::string bytes = read_contents(file);
  const uint64_t count = load_word(bytes.data());
  std::vector<size_t> offsets(count + 1);
  std::memcpy(offsets.data(), &bytes[sizeof count], offsets.size() * sizeof(size_t));
  return KeyList(Keys(bytes.data() + (count + 2) * sizeof(size_t), offsets.data(), count));
}

}  // namespace wilt
