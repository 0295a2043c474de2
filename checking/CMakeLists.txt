wilt_library(checking)
target_link_libraries(wilt_checking PUBLIC wilt::targets)
