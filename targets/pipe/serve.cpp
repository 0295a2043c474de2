#include "wilt/targets/pipe/serve.h"

#include <bit>
#include <cstdio>
#include <map>

#include <unistd.h>

#include "wilt/base/files.h"
#include "wilt/targets/pipe/connection.h"

namespace wilt {
namespace {

class Server {
 public:
  explicit Server(Target& target) : target_(target) {}

  // Returns nothing for a request that has no reply.
  std::optional<std::string> answer(char letter, uint32_t number, std::string_view body) {
    std::unique_ptr<Instance>& filter = filters_[number];
    const auto seed = [body] { return Seed::known(number_at<Seed::Bytes>(body)); };
    switch (letter) {
      case row_of(Operation::create).letter:
        filter = target_.create(number_at<Setting>(body.substr(sizeof(Seed))), seed());
        return std::string(1, filter != nullptr);
      case row_of(Operation::load).letter:
        filter = target_.load(body.substr(sizeof(Seed)), seed());
        return std::string(1, filter != nullptr);
      case row_of(Operation::insert).letter:
        return std::string(bytes_of<uint32_t>(filter->insert(keys_in(body))));
      case row_of(Operation::contains).letter: {
        const std::vector<uint8_t> answers = filter->answers(keys_in(body));
        return std::string(answers.begin(), answers.end());
      }
      case row_of(Operation::seal).letter:
        return std::string(1, filter->seal());
      case row_of(Operation::remove).letter:
        return std::string(1, filter->remove(body));
      case row_of(Operation::clear).letter:
        filter->clear();
        return "";
      case row_of(Operation::rebuild).letter:
        filter->rebuild();
        return "";
      case row_of(Operation::merge).letter:
        return std::string(1, filter->merge(*filters_[number_at<uint32_t>(body)]));
      case row_of(Operation::rate).letter:
        return std::string(bytes_of(std::bit_cast<uint64_t>(filter->own_rate().value())));
      case row_of(Operation::save).letter:
        return filter->saved();
      case row_of(Operation::locate).letter:
        return locate(*filter, keys_in(body));
      default:
        filters_.erase(number);
        return std::nullopt;
    }
  }

 private:
  Keys keys_in(std::string_view body) {
    const size_t count = number_at<uint32_t>(body);
    offsets_.assign(1, 4 + 4 * count);
    for (size_t i = 1; i <= count; ++i) {
      offsets_.push_back(offsets_.back() + number_at<uint32_t>(body.substr(4 * i)));
    }
    return {body.data(), offsets_.data(), count};
  }

  std::string locate(Instance& filter, Keys keys) {
    filter.locate(keys, positions_);
    std::string body;
    for (size_t i = 0; i < positions_.size(); ++i) {
      body += bytes_of<uint32_t>(positions_[i].size());
      body.append(reinterpret_cast<const char*>(positions_[i].data()), positions_[i].size_bytes());
    }
    return body;
  }

  Target& target_;
  std::map<uint32_t, std::unique_ptr<Instance>> filters_;
  std::vector<size_t> offsets_;
  Positions positions_;
};

void reply(FILE* replies, std::string body) {
  write_stream(replies, body.insert(0, bytes_of<uint32_t>(body.size())).insert(0, 1, kReplyMark));
}

bool read(std::string& bytes, size_t size) {
  bytes.resize(size);
  return std::fread(bytes.data(), 1, size, stdin) == size;
}

}  // namespace

void serve(const std::function<std::unique_ptr<Target>()>& open) {
  FILE* const replies = fdopen(dup(STDOUT_FILENO), "w");
  dup2(STDERR_FILENO, STDOUT_FILENO);  // what the filter prints must not mix with the replies
  const std::unique_ptr<Target> target = open();
  const Traits& traits = target->traits();
  std::string greeting(kVersion);
  greeting.append(bytes_of<uint32_t>(traits.promises)).append(bytes_of<uint32_t>(traits.key_size));
  using enum Operation;
  for (const Operation served : {rate, seal, remove, clear, save, load, merge, locate, rebuild}) {
    if (traits.has(served)) greeting += row_of(served).letter;
  }
  reply(replies, greeting);

  Server server(*target);
  std::string header, body;
  while (read(header, 9) && read(body, number_at<uint32_t>(header.substr(5)))) {
    auto answer = server.answer(header[0], number_at<uint32_t>(header.substr(1)), body);
    if (answer) reply(replies, std::move(*answer));
  }
}

}  // namespace wilt
