wilt_tests(cli wilt::base GTest::gmock)
add_dependencies(cli_tests wilt)

add_library(cli_plugin MODULE ../fuzz/plugin.c)
target_compile_definitions(cli_tests PRIVATE WILT_PLUGIN="$<TARGET_FILE:cli_plugin>")
add_dependencies(cli_tests cli_plugin)
