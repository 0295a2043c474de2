find_package(nlohmann_json REQUIRED)
include(GoogleTest)

# Each case is a test of its own, so that they share the cores. Those whose names start with "Long"
# are left to `./dev test-long`.
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(audit_tests ${sources})
target_link_libraries(audit_tests PRIVATE
  wilt::audit nlohmann_json::nlohmann_json GTest::gmock GTest::gtest_main)
target_compile_definitions(audit_tests PRIVATE WILT_DOCS="${PROJECT_SOURCE_DIR}/docs")
target_compile_options(audit_tests PRIVATE -O0)  # they only wait for wilt, and so build faster
set_target_properties(audit_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WILT_BIN_DIR})
gtest_discover_tests(audit_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)

# A plugin that misbehaves as the environment tells it.
add_library(unruly MODULE unruly.c)
target_link_libraries(unruly PRIVATE m)
set_target_properties(unruly PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${WILT_BIN_DIR})
add_dependencies(audit_tests wilt unruly)
