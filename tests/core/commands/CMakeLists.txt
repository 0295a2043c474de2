find_package(nlohmann_json REQUIRED)

wilt_tests(core_commands wilt::checking nlohmann_json::nlohmann_json)
add_dependencies(core_commands_tests wilt)
