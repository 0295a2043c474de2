# A project that wants only the filter.
cmake_minimum_required(VERSION 3.22)
project(library CXX)

if(WILT_GIT) # the URL of wilt's repository
  include(FetchContent)
  FetchContent_Declare(wilt GIT_REPOSITORY ${WILT_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(wilt)
else()
  find_package(wilt REQUIRED)
endif()

add_executable(library main.cpp)
target_link_libraries(library PRIVATE wilt::core)
