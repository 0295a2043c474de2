// One filter in a server: the operations of the pipe protocol, and their bodies.
#pragma once

#include <memory>

#include "wilt/targets/pipe/connection.h"
#include "wilt/targets/target.h"

namespace wilt {

inline constexpr Operation kCreate{'c', "create"}, kDestroy{'d', "destroy"}, kInsert{'i', "insert"},
    kContains{'q', "contains"}, kRate{'p', "rate"}, kSeal{'b', "seal"}, kRemove{'r', "remove"},
    kClear{'z', "clear"}, kSave{'s', "save"}, kLoad{'l', "load"}, kMerge{'m', "merge"},
    kLocate{'w', "locate"}, kCraft{'k', "craft"};

struct Greeting {
  Traits traits;
  bool has_own_rate = false;
};

// Makes a request whose reply is a flag.
bool is_done(Connection& server, const Request& request);

class PipeInstance final : public Instance {
 public:
  PipeInstance(std::shared_ptr<Connection> server, Greeting greeting, uint32_t number,
               uint64_t capacity)
      : server_(std::move(server)), greeting_(greeting), number_(number), capacity_(capacity) {}
  PipeInstance(const PipeInstance&) = delete;
  ~PipeInstance() override { server_->tell(request(kDestroy)); }

  size_t insert(Keys keys) override;
  void contains(Keys keys, uint8_t* answers) override;
  bool seal() override;
  std::optional<double> own_rate() override;
  bool remove(Key key) override;
  void clear() override;
  size_t save(char* out, size_t room) override;
  bool merge(Instance& from) override;
  void locate(Keys keys, Positions& positions) override;
  std::optional<std::string> craft(Key like, uint64_t place, uint64_t nonce) override;

 private:
  Request request(Operation operation, std::string_view body = "") const {
    return {operation, number_, body, capacity_};
  }
  // For as many of the leading keys as make one batch; `keys` of the result says how many.
  Request batch(Operation operation, Keys keys);

  std::shared_ptr<Connection> server_;
  Greeting greeting_;
  uint32_t number_;
  uint64_t capacity_;
  std::string body_;
  std::string_view unsaved_;  // the reply to a save that found no room
  uint64_t unsaved_at_ = 0;   // and the count of requests by then
};

}  // namespace wilt
