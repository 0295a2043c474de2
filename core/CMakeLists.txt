find_package(hwy REQUIRED)
find_package(Threads REQUIRED)

wilt_library(core)
target_link_libraries(wilt_core PRIVATE hwy::hwy Threads::Threads)

# The kernels keep vectors in arrays, which SVE forbids, and need 128 bits in the portable target.
# Highway withholds that target from g++ 12 over a fault in MulHigh, which wilt does not use.
target_compile_definitions(wilt_core PRIVATE HWY_BROKEN_EMU128=0
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
