find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(wilt ${sources})
add_dependencies(wilt wilt_adapters)
target_link_libraries(wilt PRIVATE wilt::reports CLI11::CLI11)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS WILT_VERSION="${PROJECT_VERSION}")
set_target_properties(wilt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WILT_BIN_DIR})
