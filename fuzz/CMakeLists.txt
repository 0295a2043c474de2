option(WILT_FUZZERS "Build the program that `wilt fuzz` runs, if the compiler has libFuzzer" ON)
set(WILT_FUZZING_ENGINE "" CACHE STRING
    "Link this engine instead, and leave instrumentation to CMAKE_CXX_FLAGS, as OSS-Fuzz does")

set(generic bounded.cpp decode.cpp entry_points.cpp load.cpp sequence.cpp)
wilt_library(fuzz ${generic})
target_link_libraries(wilt_fuzz PUBLIC wilt::properties)

wilt_library(campaign campaign/*.cpp)
target_link_libraries(wilt_campaign PUBLIC wilt::targets)

# The fuzzers of wilt's own code. Whatever links this compiles them, with its own flags.
find_package(hwy REQUIRED)
find_package(OpenSSL 3 QUIET COMPONENTS Crypto)
find_library(WILT_SODIUM_LIBRARY sodium)
file(GLOB own CONFIGURE_DEPENDS own/*.cpp)
add_library(wilt_own_fuzzers INTERFACE)
target_link_libraries(wilt_own_fuzzers INTERFACE wilt::fuzz hwy::hwy)
if(TARGET OpenSSL::Crypto AND WILT_SODIUM_LIBRARY)
  target_link_libraries(wilt_own_fuzzers INTERFACE OpenSSL::Crypto ${WILT_SODIUM_LIBRARY})
  target_compile_definitions(wilt_own_fuzzers INTERFACE WILT_HAS_REFERENCE_HASHES)
else()
  message(STATUS "wilt: leaving out the fuzzer of hashes, which needs libsodium and OpenSSL 3")
  list(FILTER own EXCLUDE REGEX "/hashes.cpp$")
endif()
target_sources(wilt_own_fuzzers INTERFACE ${own})

# Highway forces inlining. With UBSan's checks in each copy, one kernel takes minutes to compile.
set(no_forced_inlining always_inline=unused flatten=unused)
if(WILT_FUZZING_ENGINE OR CMAKE_CXX_FLAGS MATCHES "-fsanitize=[^ ]*undefined")
  target_compile_definitions(wilt_core PRIVATE ${no_forced_inlining})
endif()

if(WILT_FUZZING_ENGINE)
  add_executable(wilt_fuzzer main.cpp known_crashes.cpp)
  target_link_libraries(wilt_fuzzer PRIVATE wilt_own_fuzzers ${WILT_FUZZING_ENGINE})
  return()
endif()

if(NOT WILT_FUZZERS OR NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang OR CMAKE_CXX_FLAGS MATCHES -fsanitize)
  return()
endif()

include(CheckLinkerFlag)
set(sanitize -fsanitize=address,undefined,fuzzer-no-link)
check_linker_flag(CXX ${sanitize} WILT_HAS_SANITIZERS)
if(NOT WILT_HAS_SANITIZERS)
  message(STATUS "wilt: leaving out the fuzzers, which need clang's runtime (libclang-rt-dev)")
  return()
endif()

# The code under test is compiled again with instrumentation. The linker takes these objects before
# their plain versions in the libraries, which supply the rest.
get_target_property(core wilt_core SOURCES)
list(TRANSFORM core PREPEND ${PROJECT_SOURCE_DIR}/core/ REGEX "^[^/]")
file(GLOB beside_core CONFIGURE_DEPENDS ../targets/catalog.cpp ../checking/keys/key_f*.cpp
     ../checking/keys/misreading.cpp
     ../base/text.cpp ../targets/pipe/connection.cpp ../targets/pipe/pipe_*.cpp
     ../targets/zoo/crash_bugs.cpp ../targets/zoo/lost_key_bugs.cpp ../targets/zoo/sound_filters.cpp
     ../targets/zoo/life_bugs.cpp ../properties/model/model.cpp)
add_executable(wilt_fuzzer main.cpp known_crashes.cpp decode.cpp ${core} ${beside_core})
target_link_libraries(wilt_fuzzer PRIVATE wilt_own_fuzzers ${sanitize},fuzzer)
target_compile_options(wilt_fuzzer PRIVATE ${sanitize} -fno-sanitize-recover=all -fno-sanitize=vptr
                       -O1 -gline-tables-only -fno-omit-frame-pointer)
set_property(SOURCE ${core} PROPERTY COMPILE_DEFINITIONS
             $<TARGET_PROPERTY:wilt_core,COMPILE_DEFINITIONS> ${no_forced_inlining})

# Comparisons of hashes and loop counters give libFuzzer nothing, and tracing them is most of the cost.
set(untraced ${core} ${own} ${PROJECT_SOURCE_DIR}/properties/model/model.cpp)
list(FILTER untraced EXCLUDE REGEX "/(format|shape|batches).cpp$")
set_property(SOURCE ${untraced} PROPERTY COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)

set_target_properties(wilt_fuzzer PROPERTIES OUTPUT_NAME fuzzer RUNTIME_OUTPUT_DIRECTORY ${WILT_PARTS_DIR})
install(TARGETS wilt_fuzzer DESTINATION lib/wilt)
file(MAKE_DIRECTORY ${WILT_PARTS_DIR})
foreach(folder corpus dictionaries)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${WILT_PARTS_DIR}/${folder} SYMBOLIC)
  install(DIRECTORY ${folder} DESTINATION lib/wilt)
endforeach()
