wilt_library(attacks)
target_link_libraries(wilt_attacks PUBLIC wilt::checking)
