wilt_tests(libraries wilt::targets)
add_dependencies(libraries_tests wilt_adapters)
