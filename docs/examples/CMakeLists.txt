# Builds the C and C++ examples, and registers their audits with CTest.
cmake_minimum_required(VERSION 3.22)
project(examples C CXX)
enable_testing()

if(WILT_GIT) # the URL of wilt's repository
  include(FetchContent)
  FetchContent_Declare(wilt GIT_REPOSITORY ${WILT_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(wilt)
else()
  find_package(wilt REQUIRED COMPONENTS audit fuzz)
endif()

# Plugins. They need no component.
wilt_add_audit(NAME c_audit SOURCES c/bloom.c LIBRARIES m OPTIONS --threat none)
wilt_add_audit(NAME cpp_audit SOURCES cpp/plugin.cpp OPTIONS --threat none)

# The same checks as a GoogleTest suite.
find_package(GTest REQUIRED)
add_executable(cpp_gtest cpp/gtest.cpp)
target_link_libraries(cpp_gtest PRIVATE wilt::audit GTest::gtest_main)
add_test(NAME cpp_gtest COMMAND cpp_gtest)

# A libFuzzer target.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_executable(cpp_fuzzer cpp/fuzzer.cpp)
  target_compile_options(cpp_fuzzer PRIVATE -fsanitize=fuzzer,address,undefined)
  target_link_libraries(cpp_fuzzer PRIVATE wilt::fuzz -fsanitize=fuzzer,address,undefined)
  add_test(NAME cpp_fuzzer COMMAND cpp_fuzzer -runs=2000 -seed=1)
endif()
