find_package(nlohmann_json REQUIRED)

wilt_tests(audit wilt::audit nlohmann_json::nlohmann_json GTest::gmock)
target_compile_definitions(audit_tests PRIVATE WILT_DOCS="${PROJECT_SOURCE_DIR}/docs")

# One plugin that misbehaves as the environment tells it, and one that lacks a required function.
foreach(name unruly incomplete)
  add_library(${name} MODULE unruly.c)
  set_target_properties(${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${WILT_BIN_DIR})
endforeach()
target_compile_definitions(incomplete PRIVATE wilt_contains=misspelt)
add_dependencies(audit_tests wilt unruly incomplete)
