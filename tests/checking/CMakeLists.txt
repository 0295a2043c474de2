wilt_tests(checking wilt::checking GTest::gmock)
