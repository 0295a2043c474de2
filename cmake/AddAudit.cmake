# wilt_add_audit(NAME name SOURCES file... [LIBRARIES library...] [OPTIONS option...])
#
# Builds the sources as the plugin name.so, in a target called name, and registers a CTest test of
# that name, which runs `wilt audit name.so option...`.
function(wilt_add_audit)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME" "SOURCES;LIBRARIES;OPTIONS")
  if(NOT arg_NAME OR NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR
      "usage: wilt_add_audit(NAME name SOURCES file... [LIBRARIES library...] [OPTIONS option...])")
  endif()
  if(NOT TARGET wilt::wilt)
    message(FATAL_ERROR "wilt_add_audit needs the wilt program, and this wilt has only its core: "
                        "install the packages that its docs/plugins.md names, and set WILT_CORE_ONLY=OFF")
  endif()

  add_library(${arg_NAME} MODULE ${arg_SOURCES})
  target_link_libraries(${arg_NAME} PRIVATE wilt::plugin ${arg_LIBRARIES})
  set_target_properties(${arg_NAME} PROPERTIES PREFIX "" SUFFIX .so)
  add_dependencies(${arg_NAME} wilt::wilt)
  # A static library can go into a plugin only as position-independent code.
  foreach(library ${arg_LIBRARIES})
    if(TARGET ${library})
      get_target_property(aliased ${library} ALIASED_TARGET)
      if(aliased)
        set(library ${aliased})
      endif()
      set_target_properties(${library} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    endif()
  endforeach()

  add_test(NAME ${arg_NAME} COMMAND wilt::wilt audit $<TARGET_FILE:${arg_NAME}> ${arg_OPTIONS})
endfunction()
