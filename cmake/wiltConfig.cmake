# find_package(wilt) gives wilt::core and wilt_add_audit, and needs only the filter's dependencies.
# The components `audit` and `fuzz` insist on what wilt::audit and wilt::fuzz link as well.

include(CMakeFindDependencyMacro)
find_dependency(hwy)
find_dependency(Threads)
find_package(fmt QUIET)

include(${CMAKE_CURRENT_LIST_DIR}/wiltTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/AddAudit.cmake)

foreach(wilt_part ${wilt_FIND_COMPONENTS})
  set(wilt_${wilt_part}_FOUND FALSE)
  if(NOT TARGET wilt::${wilt_part})
    set(wilt_lack "this install has no wilt::${wilt_part}")
  elseif(wilt_part STREQUAL "core" OR fmt_FOUND)
    set(wilt_${wilt_part}_FOUND TRUE)
  else()
    set(wilt_lack "wilt::${wilt_part} needs fmt: install libfmt-dev")
  endif()
  if(NOT wilt_${wilt_part}_FOUND AND wilt_FIND_REQUIRED_${wilt_part})
    set(wilt_FOUND FALSE)
    set(wilt_NOT_FOUND_MESSAGE ${wilt_lack})
  endif()
endforeach()
