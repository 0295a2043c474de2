wilt_tests(targets wilt::targets GTest::gmock)
