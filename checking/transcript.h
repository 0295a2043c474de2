// The calls that a target was given, written so that they can be made again without wilt.
#pragma once

#include <map>
#include <string>

#include "wilt/targets/target.h"

namespace wilt {

// The whole key: "user:7" in quotes, or hex:00ff.
std::string spell(Key key);

// ["a", "b"], or for more than a few, one to a line.
std::string spell(Keys keys);

// create(1000, 0.01)
std::string spell(Setting setting);

class Transcript {
 public:
  // Of a real target, with what it answered.
  explicit Transcript(Target& target);
  // Of a stand-in that accepts everything and has no results, for calls that would be fatal.
  explicit Transcript(const Traits& traits);
  Transcript(const Transcript&) = delete;

  Target& target() { return *view_; }
  std::string text() const;

 private:
  struct Line {
    std::string text;
    uint64_t times = 1;
  };

  void record(Call& call, const std::function<void()>& proceed);
  std::string request_of(const Call& call);

  std::unique_ptr<Target> stand_in_, view_;
  std::map<const Instance*, std::string> names_;
  uint64_t filters_ = 0;
  std::vector<Line> lines_;
};

}  // namespace wilt
