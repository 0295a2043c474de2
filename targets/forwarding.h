// A base for instances that wrap another and change only some of its calls.
#pragma once

#include "wilt/targets/target.h"

namespace wilt {

class ForwardingInstance : public Instance {
 public:
  explicit ForwardingInstance(std::unique_ptr<Instance> inner) : inner_(std::move(inner)) {}

  size_t insert(Keys keys) override { return inner_->insert(keys); }
  void contains(Keys keys, uint8_t* answers) override { inner_->contains(keys, answers); }
  bool insert_one(Key key) override { return inner_->insert_one(key); }
  bool contains_one(Key key) override { return inner_->contains_one(key); }
  bool seal() override { return inner_->seal(); }
  std::optional<double> own_rate() override { return inner_->own_rate(); }
  bool remove(Key key) override { return inner_->remove(key); }
  void clear() override { inner_->clear(); }
  size_t save(char* out, size_t room) override { return inner_->save(out, room); }
  bool merge(Instance& from) override {
    return inner_->merge(static_cast<ForwardingInstance&>(from).inner());
  }
  void locate(Keys keys, Positions& positions) override { inner_->locate(keys, positions); }
  std::optional<std::string> craft(Key like, uint64_t place, uint64_t nonce) override {
    return inner_->craft(like, place, nonce);
  }

 protected:
  Instance& inner() { return *inner_; }
  void destroy_inner() { inner_.reset(); }

 private:
  std::unique_ptr<Instance> inner_;
};

}  // namespace wilt
