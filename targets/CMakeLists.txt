find_package(Threads REQUIRED)

wilt_library(targets *.cpp builtin/*.cpp builtin/inverses/*.cpp pipe/*.cpp plugin/*.cpp zoo/*.cpp
             libraries/libraries.cpp)
target_link_libraries(wilt_targets
  PUBLIC wilt::core wilt::base Threads::Threads ${CMAKE_DL_LIBS} murmurhash)

add_subdirectory(libraries)
