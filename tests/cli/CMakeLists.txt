wilt_tests(cli wilt::base GTest::gmock)
add_dependencies(cli_tests wilt)

add_library(cli_plugin MODULE ../fuzz/plugin.c)
target_compile_definitions(cli_tests PRIVATE WILT_PLUGIN="$<TARGET_FILE:cli_plugin>")
add_dependencies(cli_tests cli_plugin)

add_library(options_plugin MODULE ../fuzz/plugin.c)
target_compile_definitions(options_plugin PRIVATE HAS_OPTIONS)
set_target_properties(options_plugin PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${WILT_BIN_DIR})
add_dependencies(cli_tests options_plugin)
