# An adapter is built only if its library is found.

set(WILT_CONDA_PREFIX "" CACHE PATH "A conda environment with libparquet and libboost-headers")

# wilt_adapter(NAME HEADER [LIBRARY...] [HINTS PREFIX] [SERVER]) makes the plugin
# lib/wilt/NAME.so from NAME.cpp, or the pipe server lib/wilt/NAME.
function(wilt_adapter name header)
  cmake_parse_arguments(PARSE_ARGV 2 arg "SERVER" "HINTS" "")
  find_path(WILT_${name}_INCLUDE ${header} HINTS ${arg_HINTS} PATH_SUFFIXES include)
  set(found ${WILT_${name}_INCLUDE})
  foreach(library ${arg_UNPARSED_ARGUMENTS})
    find_library(WILT_${name}_${library}_LIBRARY ${library} HINTS ${arg_HINTS} PATH_SUFFIXES lib)
    list(APPEND found ${WILT_${name}_${library}_LIBRARY})
  endforeach()
  if(found MATCHES "-NOTFOUND")
    message(STATUS "wilt: leaving out the target ${name}, whose library was not found")
    return()
  endif()
  list(POP_FRONT found include)
  if(arg_SERVER)
    add_executable(wilt_${name} ${name}.cpp)
    target_link_libraries(wilt_${name} PRIVATE wilt::targets)
    # The library's own C++ runtime is found only at run time.
    target_link_options(wilt_${name} PRIVATE LINKER:--allow-shlib-undefined LINKER:--as-needed)
  else()
    add_library(wilt_${name} MODULE ${name}.cpp)
    target_include_directories(wilt_${name} PRIVATE ${WILT_INCLUDE_DIR})
  endif()
  target_include_directories(wilt_${name} SYSTEM PRIVATE ${include})
  target_link_libraries(wilt_${name} PRIVATE ${found})
  set_target_properties(wilt_${name} PROPERTIES
    OUTPUT_NAME ${name} PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY ${WILT_PARTS_DIR} RUNTIME_OUTPUT_DIRECTORY ${WILT_PARTS_DIR}
    CXX_VISIBILITY_PRESET hidden INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(wilt_adapters wilt_${name})
  # A Debian package cannot depend on a conda environment, so it leaves that component out.
  if(arg_HINTS AND found)
    set(component COMPONENT conda)
  endif()
  install(TARGETS wilt_${name} DESTINATION lib/wilt ${component})
endfunction()

add_custom_target(wilt_adapters)
wilt_adapter(rocksdb rocksdb/db.h rocksdb)
wilt_adapter(leveldb leveldb/filter_policy.h leveldb)
wilt_adapter(libbloom bloom.h bloom)
wilt_adapter(parquet parquet/bloom_filter.h parquet arrow HINTS ${WILT_CONDA_PREFIX} SERVER)
wilt_adapter(boost boost/bloom/filter.hpp HINTS ${WILT_CONDA_PREFIX})

find_package(Java 11 QUIET COMPONENTS Development)
include(UseJava)
find_jar(WILT_GUAVA_JAR guava)
if(Java_FOUND AND WILT_GUAVA_JAR)
  file(CONFIGURE OUTPUT manifest.txt CONTENT "Class-Path: ${WILT_GUAVA_JAR}\n")
  add_jar(wilt_guava SOURCES Guava.java ../pipe/servers/WiltPipe.java
          INCLUDE_JARS ${WILT_GUAVA_JAR} ENTRY_POINT Guava
          MANIFEST ${CMAKE_CURRENT_BINARY_DIR}/manifest.txt
          OUTPUT_NAME guava OUTPUT_DIR ${WILT_PARTS_DIR})
  add_dependencies(wilt_adapters wilt_guava)
  install(FILES ${WILT_PARTS_DIR}/guava.jar DESTINATION lib/wilt)
else()
  message(STATUS "wilt: leaving out the target guava, which needs a JDK and guava.jar")
endif()

file(GLOB servers ../pipe/servers/*.py ../pipe/servers/*.java)
foreach(server ${servers})
  cmake_path(GET server FILENAME name)
  configure_file(${server} ${WILT_PARTS_DIR}/${name} COPYONLY)
endforeach()
install(FILES ${servers} DESTINATION lib/wilt)
