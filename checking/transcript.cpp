#include "wilt/checking/transcript.h"

#include <algorithm>

#include "wilt/base/text.h"

namespace wilt {
namespace {

constexpr size_t kMostKeysOnALine = 4;

// All its calls are intercepted, and go no further.
class StandInFilter final : public Instance {
 public:
  size_t insert(Keys keys) override { return keys.size(); }
  void contains(Keys, uint8_t*) override {}
};

class StandIn final : public Target {
 public:
  explicit StandIn(const Traits& traits) : traits_(traits) {}

  const Traits& traits() const override { return traits_; }
  std::unique_ptr<Instance> create(Setting, const Seed&) override {
    return std::make_unique<StandInFilter>();
  }
  std::unique_ptr<Instance> load(std::string_view, const Seed& seed) override {
    return create({}, seed);
  }

 private:
  Traits traits_;
};

void accept(Call& call) {
  const bool saves = call.operation == Operation::save;
  std::fill(call.output.begin(), call.output.end(), 1);
  call.result = call.batch ? call.batch->size() : saves ? 0 : 1;
}

// The keys of the rarer answer.
std::string answers_of(const Call& call) {
  KeyList yes, no;
  for (size_t i = 0; i < call.batch->size(); ++i) {
    (call.output[i] != 0 ? yes : no).push_back((*call.batch)[i]);
  }
  if (yes.empty() || no.empty()) return yes.empty() ? "no" : "yes";
  return no.size() <= yes.size() ? "no only for " + spell(no.view())
                                 : "yes only for " + spell(yes.view());
}

std::string result_of(const Call& call) {
  switch (call.operation) {
    case Operation::create:
    case Operation::load:
      return call.filter == nullptr ? "refused" : "";
    case Operation::insert:
    case Operation::seal:
    case Operation::remove:
    case Operation::merge:
      return call.result == 0 ? "refused" : "";
    case Operation::insert_batch:
      return call.result < call.batch->size() ? "refused " + spell((*call.batch)[call.result]) : "";
    case Operation::contains:
      return call.result == 0 ? "no" : "yes";
    case Operation::contains_batch:
      return answers_of(call);
    default:
      return "";
  }
}

}  // namespace

std::string spell(Key key) {
  const bool is_text = std::all_of(key.begin(), key.end(), is_printable_ascii) &&
                       key.find_first_of("\"\\") == Key::npos;
  return is_text ? fmt::format("\"{}\"", key) : "hex:" + to_hex(key);
}

std::string spell(Setting setting) {
  return fmt::format("create({}, {})", setting.capacity, setting.rate);
}

std::string spell(Keys keys) {
  const bool few = keys.size() <= kMostKeysOnALine;
  std::string text = "[";
  for (size_t i = 0; i < keys.size(); ++i) {
    text.append(i == 0 ? "" : ",").append(!few ? "\n  " : i == 0 ? "" : " ").append(spell(keys[i]));
  }
  return text + "]";
}

Transcript::Transcript(Target& target)
    : view_(intercept(target, std::bind_front(&Transcript::record, this))) {}

Transcript::Transcript(const Traits& traits)
    : stand_in_(std::make_unique<StandIn>(traits)),
      view_(intercept(*stand_in_, std::bind_front(&Transcript::record, this))) {}

// Empty for a call that the filter's author would not see.
std::string Transcript::request_of(const Call& call) {
  const std::string_view name = row_of(call.operation).name;
  const bool is_real = view_->traits().has(call.operation);
  if (call.seed != nullptr) {
    const std::string what = call.operation == Operation::load
                                 ? "the bytes last saved"
                                 : fmt::format("{}, {}", call.setting.capacity, call.setting.rate);
    return fmt::format("f{} = {}({}, seed {})", ++filters_, name, what, call.seed->to_hex());
  }
  const std::string& filter = names_[call.filter];
  if (call.key) return fmt::format("{}({}, {})", name, filter, spell(*call.key));
  if (call.batch) {
    if (call.batch->empty() && !is_real) return "";
    if (is_real) return fmt::format("{}({}, {})", name, filter, spell(*call.batch));
    const Keys keys = *call.batch;
    return fmt::format("{}({}, {})", name.substr(0, name.find('_')), filter,
                       keys.size() == 1 ? spell(keys[0]) : "each of " + spell(keys));
  }
  if (call.source != nullptr) return fmt::format("{}({}, {})", name, filter, names_[call.source]);
  const bool matters = call.operation == Operation::destroy ? stand_in_ != nullptr
                                                            : call.operation != Operation::rate;
  return is_real && matters ? fmt::format("{}({})", name, filter) : "";
}

void Transcript::record(Call& call, const std::function<void()>& proceed) {
  const std::string request = request_of(call);
  if (!request.empty()) lines_.push_back({request});
  if (stand_in_ && call.seed == nullptr) {
    accept(call);
  } else {
    proceed();
  }
  if (call.seed != nullptr) names_[call.filter] = fmt::format("f{}", filters_);
  if (request.empty()) return;
  const std::string result = stand_in_ ? "" : result_of(call);
  if (!result.empty()) lines_.back().text += " -> " + result;
  if (lines_.size() > 1 && lines_.back().text == lines_[lines_.size() - 2].text) {
    lines_.pop_back();
    ++lines_.back().times;
  }
}

std::string Transcript::text() const {
  std::string text;
  for (const Line& line : lines_) {
    text.append(text.empty() ? "" : "\n").append(line.text);
    if (line.times > 1) text += fmt::format(", {} times", grouped(line.times));
  }
  return text;
}

}  // namespace wilt
