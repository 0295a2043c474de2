wilt_library(fuzz bounded.cpp decode.cpp fuzzer.cpp load.cpp sequence.cpp)
target_link_libraries(wilt_fuzz PUBLIC wilt::properties)
