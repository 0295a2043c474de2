cmake_minimum_required(VERSION 3.22)
project(wilt VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Adversarial robustness tests for approximate-membership filters")

option(BUILD_TESTING "Build wilt's own tests" ${PROJECT_IS_TOP_LEVEL})
option(WILT_CORE_ONLY "Build only the filter library, wilt::core" OFF)
option(WILT_WERROR "Treat warnings as errors" OFF)

if(NOT PROJECT_IS_TOP_LEVEL)
  include(cmake/Subproject.cmake)
elseif(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Library.cmake)

add_subdirectory(core)
if(NOT WILT_CORE_ONLY)
  foreach(folder base targets checking properties attacks audit fuzz inspect reports cli)
    add_subdirectory(${folder})
  endforeach()
endif()

if(BUILD_TESTING AND PROJECT_IS_TOP_LEVEL)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/Packaging.cmake)
