// Running a reader (readers/records.h), so that a library which crashes on a file costs only that
// file.
#pragma once

#include <span>

#include "wilt/inspect/judge.h"

namespace wilt {

struct Reader {
  const char* program;     // in lib/wilt
  const char* how_to_get;  // for when it is missing
  InspectedFilter (*judge)(const StoredFilter&);
};

// Gives each file its filters, or its error.
void read_files(const Reader& reader, std::span<InspectedFile* const> files);

}  // namespace wilt
