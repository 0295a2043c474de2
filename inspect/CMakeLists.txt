wilt_library(inspect *.cpp)
target_link_libraries(wilt_inspect PUBLIC wilt::core wilt::base)

add_subdirectory(readers)
