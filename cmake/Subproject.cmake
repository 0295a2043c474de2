# wilt inside another project, as FetchContent puts it.

# Only what that project links is built, and nothing is installed with it.
set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)

# Without optimisation an audit takes many times longer.
add_compile_options($<$<CONFIG:>:-O2>)

# Someone who wants only the filter needs only its dependencies.
foreach(package fmt CLI11 nlohmann_json)
  if(NOT WILT_CORE_ONLY)
    find_package(${package} CONFIG QUIET)
    if(NOT ${package}_FOUND)
      message(STATUS "wilt: building only wilt::core, because ${package} was not found")
      set(WILT_CORE_ONLY ON)
    endif()
  endif()
endforeach()
