wilt_tests(reports wilt::core wilt::base GTest::gmock)
add_dependencies(reports_tests wilt)
target_compile_options(reports_tests PRIVATE -O0)  # they only wait for wilt, and so build faster
