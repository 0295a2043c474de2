wilt_library(attacks *.cpp)
target_link_libraries(wilt_attacks PUBLIC wilt::targets)
