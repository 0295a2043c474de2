#include "wilt/targets/target.h"

#include <algorithm>

#include "wilt/base/text.h"

namespace wilt {
namespace {

class InterceptedTarget final : public Target {
 public:
  InterceptedTarget(Target& inner, Interceptor interceptor)
      : inner_(inner), interceptor_(std::move(interceptor)) {}

  const Traits& traits() const override { return inner_.traits(); }

  std::unique_ptr<Instance> create(Setting setting, const Seed& seed) override {
    return make({.operation = Operation::create, .seed = &seed, .setting = setting});
  }

  std::unique_ptr<Instance> load(std::string_view bytes, const Seed& seed) override {
    return make(
        {.operation = Operation::load, .saved = bytes, .seed = &seed, .setting = {bytes.size()}});
  }

 private:
  std::unique_ptr<Instance> make(Call call) {
    std::unique_ptr<Instance> filter;
    interceptor_(call, [&] {
      filter = call.operation == Operation::create ? inner_.create(call.setting, *call.seed)
                                                   : inner_.load(call.saved, *call.seed);
      call.filter = filter.get();
    });
    if (!filter) return nullptr;
    return std::make_unique<InterceptedInstance>(std::move(filter), call.setting, interceptor_);
  }

  Target& inner_;
  Interceptor interceptor_;
};

}  // namespace

std::string Traits::function_name(Operation operation) const {
  const std::string name(row_of(operation).name);
  return c_names ? "wilt_" + name : name + "()";
}

std::unique_ptr<Target> intercept(Target& target, Interceptor interceptor) {
  return std::make_unique<InterceptedTarget>(target, std::move(interceptor));
}

Seed draw_seed(Random& random) {
  Seed::Bytes bytes;
  std::memcpy(bytes.data(), random.bytes(bytes.size()).data(), bytes.size());
  return Seed::known(bytes);
}

std::string describe(Setting setting) {
  return fmt::format("{} at {}", counted(setting.capacity, "key"), percent(setting.rate));
}

std::string show_key(Key key) {
  constexpr size_t kLongestWhole = 72, kShownAtEachEnd = 16;
  const bool text = std::all_of(key.begin(), key.end(), is_printable_ascii);
  const auto show = [text](Key part) { return text ? std::string(part) : to_hex(part); };
  const std::string_view open = text ? "\"" : "hex:", close = text ? "\"" : "";
  if (key.size() <= kLongestWhole) return fmt::format("{}{}{}", open, show(key), close);
  return fmt::format("{}{}...{}{} ({} bytes)", open, show(key.substr(0, kShownAtEachEnd)),
                     show(key.substr(key.size() - kShownAtEachEnd)), close, grouped(key.size()));
}

}  // namespace wilt
