find_package(fmt REQUIRED)

wilt_library(base)
target_link_libraries(wilt_base PUBLIC fmt::fmt)
