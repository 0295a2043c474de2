// The pipe protocol, with the input as all that the server says. Each call gives a result within
// the Target contract or blames the server, and how the bytes are split up makes no difference.
#include <fmt/format.h>

#include "wilt/fuzz/input.h"
#include "wilt/fuzz/own/list.h"
#include "wilt/targets/pipe/pipe_target.h"

namespace wilt {
namespace {

class Recording final : public Channel {
 public:
  Recording(std::string_view bytes, size_t piece) : said_(bytes), piece_(piece) {}

  void exchange(std::string& output, std::string& input, uint64_t) override {
    if (said_.empty()) throw Violation(Symptom::bad_result, "exited");
    output.clear();
    input += said_.take(piece_);
  }

 private:
  Input said_;
  size_t piece_;
};

struct Session {
  std::string results;
  bool within_contract = true;

  void use(Target& target) {
    const Traits& traits = target.traits();
    const KeyList keys = {"", "key"};
    const std::unique_ptr<Instance> filter = target.create({10, 0.01}, Seed::known({}));
    if (!filter) return;
    within_contract &= filter->insert(keys) <= keys.size();
    note(filter->seal());
    for (const unsigned answer : filter->answers(keys)) note(answer);
    note(filter->own_rate().value_or(0));
    if (traits.has(Operation::remove)) note(filter->remove(keys[1]));
    if (traits.has(Operation::clear)) filter->clear();
    if (traits.has(Operation::craft)) note(filter->craft(keys[1], 0, 0).value_or(""));
    if (Positions positions; traits.has(Operation::locate)) {
      filter->locate(keys, positions);
      within_contract &= positions.size() == keys.size();
      for (const uint64_t bit : positions.bits) note(bit);
    }
    const std::string saved = traits.has(Operation::save) ? filter->saved() : "";
    note(saved);
    const auto loaded = traits.has(Operation::load) ? target.load(saved, Seed::known({})) : nullptr;
    if (loaded && traits.has(Operation::merge)) note(filter->merge(*loaded));
  }

  void note(const auto& result) { results += fmt::to_string(result) + '\n'; }
};

std::string results_of(std::string_view bytes, size_t piece) {
  Session session;
  std::string fault;
  try {
    session.use(*pipe_target([=] { return std::make_unique<Recording>(bytes, piece); }));
  } catch (const std::runtime_error& error) {
    fault = error.what();
    require(fault.find("the server") != Key::npos && fault.find('\n') == Key::npos,
            "a fault is not one line that names the server");
  }
  require(session.within_contract, "a reply outside the contract was passed on");
  return session.results + (fault.empty() ? "" : "fault");
}

}  // namespace

void fuzz_pipe(std::string_view bytes) {
  require(results_of(bytes, 1) == results_of(bytes, bytes.size()),
          "the results depend on how the replies are split");
}

}  // namespace wilt
