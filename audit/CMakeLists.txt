find_package(nlohmann_json REQUIRED)

wilt_library(audit)
target_link_libraries(wilt_audit PUBLIC wilt::properties wilt::attacks
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
