find_package(nlohmann_json REQUIRED)

wilt_library(reports)
target_link_libraries(wilt_reports PUBLIC wilt::audit wilt::campaign wilt::inspect
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# Users of WILT_GTEST link wilt::audit alone, and need its views too.
target_link_libraries(wilt_audit INTERFACE wilt::reports)
