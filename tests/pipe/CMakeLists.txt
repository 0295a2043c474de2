wilt_tests(pipe wilt::targets)
target_compile_definitions(pipe_tests PRIVATE SERVERS="${CMAKE_CURRENT_SOURCE_DIR}")

find_package(Java 11 QUIET COMPONENTS Development)
if(Java_FOUND)
  include(UseJava)
  add_jar(exact_set SOURCES ExactSet.java ${PROJECT_SOURCE_DIR}/targets/pipe/servers/WiltPipe.java
          ENTRY_POINT ExactSet)
  add_dependencies(pipe_tests exact_set)
  target_compile_definitions(pipe_tests PRIVATE JAR="${CMAKE_CURRENT_BINARY_DIR}/exact_set.jar")
endif()
