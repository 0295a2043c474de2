find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

wilt_library(targets *.cpp support/*.cpp layout/*.cpp inverses/*.cpp pipe/*.cpp zoo/*.cpp
             libraries/libraries.cpp)
target_link_libraries(wilt_targets PUBLIC wilt::core fmt::fmt Threads::Threads ${CMAKE_DL_LIBS} murmurhash)

add_subdirectory(libraries)
