find_package(hwy REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)
find_library(WILT_SODIUM_LIBRARY sodium REQUIRED)

wilt_tests(core wilt::core hwy::hwy rapidcheck rapidcheck_gtest OpenSSL::Crypto
           ${WILT_SODIUM_LIBRARY})
target_compile_definitions(core_tests PRIVATE WILT_GOLDEN="${CMAKE_CURRENT_SOURCE_DIR}/golden")
set_tests_properties(core PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")

# What each compiler at hand says of careless calls.
foreach(compiler g++ clang++)
  find_program(WILT_${compiler} ${compiler})
  if(WILT_${compiler})
    add_test(NAME core.misuse.${compiler} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/misuse/check.py
             ${WILT_${compiler}} ${WILT_INCLUDE_DIR})
  endif()
endforeach()

if(NOT WILT_CORE_ONLY)
  add_subdirectory(commands)
endif()
