find_package(nlohmann_json REQUIRED)

add_library(attack_subjects STATIC stranger.cpp remedies.cpp jammable.cpp)
target_link_libraries(attack_subjects PUBLIC wilt::reports)

wilt_tests(attacks attack_subjects nlohmann_json::nlohmann_json)

function(seeding_plugin name source)
  add_library(${name} MODULE ${source})
  target_link_libraries(${name} PRIVATE wilt::core)
  target_compile_definitions(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${WILT_BIN_DIR})
  add_dependencies(attacks_tests ${name})
endfunction()
seeding_plugin(salted self_seeded.cpp SALT=getpid PROMISES=0)
seeding_plugin(salted_keyed self_seeded.cpp SALT=getpid PROMISES=WILT_KEYED)
seeding_plugin(unseeded_rand self_seeded.cpp SALT=rand PROMISES=WILT_KEYED)
seeding_plugin(random_cuckoo random_cuckoo.cpp)
add_dependencies(attacks_tests wilt unruly)

# `cmake --build build/release --target attack_tables` redraws the tables of docs/attacks.md.
add_executable(draw_attack_tables tables.cpp)
target_link_libraries(draw_attack_tables PRIVATE attack_subjects)
set_target_properties(draw_attack_tables PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WILT_BIN_DIR})
add_dependencies(draw_attack_tables wilt_adapters)
add_custom_target(attack_tables draw_attack_tables ${PROJECT_SOURCE_DIR}/docs/attacks.md USES_TERMINAL)
