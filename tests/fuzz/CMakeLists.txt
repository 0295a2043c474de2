wilt_tests(fuzz wilt_own_fuzzers wilt::campaign)
target_compile_definitions(fuzz_tests PRIVATE
  WILT_CORPUS="${PROJECT_SOURCE_DIR}/fuzz/corpus" WILT_C_COMPILER="${CMAKE_C_COMPILER}"
  WILT_PLUGIN_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/plugin.c")
add_dependencies(fuzz_tests wilt)
if(TARGET wilt_fuzzer)
  add_dependencies(fuzz_tests wilt_fuzzer)
endif()
