// Fetching a filter's memory ahead of its use.
#pragma once

namespace wilt::detail {

// Into the second-level cache, which on Zen 4 can wait for three times as many lines as the first.
inline void prefetch_line(const void* line) { __builtin_prefetch(line, 0, 2); }

}  // namespace wilt::detail
