find_package(rapidcheck CONFIG REQUIRED)

wilt_library(properties *.cpp)
target_link_libraries(wilt_properties PUBLIC wilt::targets PRIVATE rapidcheck)
