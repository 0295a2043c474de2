find_package(hwy REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)
find_library(WILT_SODIUM_LIBRARY sodium REQUIRED)

wilt_tests(core wilt::core hwy::hwy rapidcheck rapidcheck_gtest OpenSSL::Crypto
           ${WILT_SODIUM_LIBRARY})
target_compile_definitions(core_tests PRIVATE WILT_GOLDEN="${CMAKE_CURRENT_SOURCE_DIR}/golden")
set_tests_properties(core PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")

if(NOT WILT_CORE_ONLY)
  add_subdirectory(commands)
endif()
