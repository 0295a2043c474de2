// A filter that goes through one operation after another, and is filled further in between. Its
// keys are a run of one stream, so that millions need no memory.
#pragma once

#include "wilt/checking/rates.h"

namespace wilt {

// `load` is a share of the capacity: the filter is filled up to it by an insert or a merge, or
// emptied down to it by removals.
struct Stage {
  Operation operation;
  double load = 0;
};
using Life = std::vector<Stage>;

// Of a stage's operation; none for an insert.
std::optional<Condition> condition_of(Operation operation);

// Makes the calls, and throws Violation if a key is lost, refused or miscounted on the way. The
// keys that were cleared or removed are the first to be asked. It is a FilterMaker.
Ask live(const Life& life, Context& context, Setting setting);

// The calls, a line for each stage.
std::string describe(const Life& life, Setting setting);

}  // namespace wilt
