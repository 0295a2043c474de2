# How each folder becomes a library.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${WILT_WERROR}>:-Werror>)

# The build tree has the shape of an installed one, so that wilt finds its plugins and fuzzers by
# one rule (../lib/wilt from the program) and headers have one name ("wilt/core/keys.h").
set(WILT_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(WILT_PARTS_DIR ${PROJECT_BINARY_DIR}/lib/wilt)
set(WILT_INCLUDE_DIR ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${WILT_INCLUDE_DIR}/wilt)
foreach(folder core base targets checking properties attacks fuzz audit inspect reports cli tests)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${WILT_INCLUDE_DIR}/wilt/${folder} SYMBOLIC)
endforeach()

# wilt_library(NAME [GLOB...]) makes wilt::NAME from the files that match, or else from every
# source file in and below the current folder.
function(wilt_library name)
  if(ARGN)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  else()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  endif()
  add_library(wilt_${name} STATIC ${sources})
  add_library(wilt::${name} ALIAS wilt_${name})
  set_target_properties(wilt_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(wilt_${name} PUBLIC cxx_std_20)
  target_include_directories(wilt_${name} PUBLIC
    $<BUILD_INTERFACE:${WILT_INCLUDE_DIR}> $<INSTALL_INTERFACE:include>)
  if(NOT name STREQUAL core)
    target_precompile_headers(wilt_${name} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.h)
  endif()
endfunction()
