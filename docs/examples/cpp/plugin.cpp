#include "adapter.h"

WILT_PLUGIN(BloomAdapter)
