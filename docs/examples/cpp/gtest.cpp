#include <wilt/audit/gtest.h>

#include "adapter.h"

WILT_GTEST(Bloom, BloomAdapter, .threat = wilt::Threat::none)
