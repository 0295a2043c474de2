wilt_library(properties)
target_link_libraries(wilt_properties PUBLIC wilt::checking)
