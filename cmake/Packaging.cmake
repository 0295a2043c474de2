# What other projects see of wilt: through FetchContent, an install, or a Debian package.

include(${CMAKE_CURRENT_LIST_DIR}/AddAudit.cmake)

# The headers alone, which are all that a plugin needs. A project in C may have no C++ compiler.
add_library(wilt_plugin INTERFACE)
add_library(wilt::plugin ALIAS wilt_plugin)
set_target_properties(wilt_plugin PROPERTIES EXPORT_NAME plugin)
target_include_directories(wilt_plugin INTERFACE
  $<BUILD_INTERFACE:${WILT_INCLUDE_DIR}> $<INSTALL_INTERFACE:include>)
target_compile_features(wilt_plugin INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)
install(TARGETS wilt_plugin EXPORT wiltTargets)

if(TARGET wilt)
  add_executable(wilt::wilt ALIAS wilt)
  install(TARGETS wilt EXPORT wiltTargets DESTINATION bin)
endif()

foreach(library core base targets checking properties attacks audit fuzz campaign inspect reports)
  if(TARGET wilt_${library})
    install(TARGETS wilt_${library} EXPORT wiltTargets DESTINATION lib)
  endif()
endforeach()

# Users see the headers that the docs name. What those need is in the folders called detail.
set(public core/*.h core/hashes/*.h targets/plugin.h targets/adapter.h audit/gtest.h fuzz/fuzzer.h)
list(TRANSFORM public PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB headers RELATIVE ${PROJECT_SOURCE_DIR} ${public} ${PROJECT_SOURCE_DIR}/*/detail/*.h)
foreach(header ${headers})
  cmake_path(GET header PARENT_PATH parent)
  install(FILES ${header} DESTINATION include/wilt/${parent})
endforeach()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(wiltConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT wiltTargets NAMESPACE wilt:: DESTINATION lib/cmake/wilt)
install(FILES cmake/wiltConfig.cmake cmake/AddAudit.cmake
              ${PROJECT_BINARY_DIR}/wiltConfigVersion.cmake DESTINATION lib/cmake/wilt)
install(FILES LICENSE DESTINATION share/doc/wilt RENAME copyright)
install(DIRECTORY docs/ DESTINATION share/doc/wilt PATTERN __pycache__ EXCLUDE)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The wilt project")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} wilt Unspecified /)
  # dpkg-shlibdeps adds the shared libraries. wilt::core needs Highway's package to link.
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libhwy-dev)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
      "libfmt-dev, libmurmurhash-dev, libguava-java, default-jre-headless")
  include(CPack)
endif()
