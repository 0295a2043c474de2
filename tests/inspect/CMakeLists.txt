if(NOT TARGET wilt_rocksdb)
  return()
endif()
find_package(nlohmann_json REQUIRED)

add_library(rocksdb_tables STATIC tables.cpp)
target_include_directories(rocksdb_tables SYSTEM PUBLIC ${WILT_rocksdb_INCLUDE})
target_link_libraries(rocksdb_tables PUBLIC wilt::inspect ${WILT_rocksdb_rocksdb_LIBRARY})

wilt_tests(inspect rocksdb_tables GTest::gmock nlohmann_json::nlohmann_json)
add_dependencies(inspect_tests wilt)

if(TARGET wilt_parquet)
  add_executable(write_parquet write_parquet.cpp)
  target_include_directories(write_parquet SYSTEM PRIVATE ${WILT_parquet_INCLUDE})
  target_link_libraries(write_parquet PRIVATE ${WILT_parquet_parquet_LIBRARY} ${WILT_parquet_arrow_LIBRARY})
  target_link_options(write_parquet PRIVATE LINKER:--allow-shlib-undefined)
  set_target_properties(write_parquet PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WILT_BIN_DIR})
  add_dependencies(inspect_tests write_parquet)
endif()

# The figures of docs/inspect.md, built on request.
add_executable(measure_inspect EXCLUDE_FROM_ALL measure.cpp)
target_link_libraries(measure_inspect PRIVATE rocksdb_tables)
set_target_properties(measure_inspect PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WILT_BIN_DIR})
add_dependencies(measure_inspect wilt)
