#include <wilt/fuzz/fuzzer.h>

#include "adapter.h"

WILT_FUZZER(BloomAdapter)
