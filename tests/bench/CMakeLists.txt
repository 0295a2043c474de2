find_package(nlohmann_json REQUIRED)
find_library(WILT_SODIUM_LIBRARY sodium REQUIRED)
find_path(WILT_BOOST_BLOOM_INCLUDE boost/bloom/filter.hpp HINTS ${WILT_CONDA_PREFIX}/include)

add_executable(wilt_bench EXCLUDE_FROM_ALL bench.cpp timing.cpp)
target_link_libraries(wilt_bench PRIVATE wilt::checking nlohmann_json::nlohmann_json)
set_target_properties(wilt_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WILT_BIN_DIR})
target_compile_definitions(wilt_bench PRIVATE
  WILT_PYTHON_EXAMPLE="${PROJECT_SOURCE_DIR}/docs/examples/python/bloom.py")
add_dependencies(wilt_bench wilt)

# Only the loops that are timed beside the peer are compiled for this very processor.
if(WILT_BOOST_BLOOM_INCLUDE)
  add_library(wilt_bench_peer OBJECT EXCLUDE_FROM_ALL peer.cpp)
  target_include_directories(wilt_bench_peer SYSTEM PRIVATE ${WILT_BOOST_BLOOM_INCLUDE})
  target_compile_options(wilt_bench_peer PRIVATE -O3 -march=native)
  target_link_libraries(wilt_bench_peer PRIVATE wilt::core)
  target_link_libraries(wilt_bench PRIVATE wilt_bench_peer ${WILT_SODIUM_LIBRARY})
  target_compile_definitions(wilt_bench PRIVATE WILT_HAS_BOOST_BLOOM)
endif()
