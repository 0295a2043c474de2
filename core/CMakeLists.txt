wilt_library(core *.cpp)
