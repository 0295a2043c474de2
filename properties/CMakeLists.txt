find_package(rapidcheck CONFIG REQUIRED)

wilt_library(properties)
target_link_libraries(wilt_properties PUBLIC wilt::checking PRIVATE rapidcheck)
