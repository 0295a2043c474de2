wilt_tests(pipe wilt::checking)
target_compile_definitions(pipe_tests PRIVATE SERVERS="${CMAKE_CURRENT_SOURCE_DIR}")

find_package(Java 11 QUIET COMPONENTS Development)
if(Java_FOUND)
  include(UseJava)
  add_jar(exact_set SOURCES ExactSet.java ${PROJECT_SOURCE_DIR}/targets/pipe/servers/WiltPipe.java
          ENTRY_POINT ExactSet)
  add_dependencies(pipe_tests exact_set)
  target_compile_definitions(pipe_tests PRIVATE JAR="${CMAKE_CURRENT_BINARY_DIR}/exact_set.jar")
endif()

# A benchmark, built on request.
if(TARGET wilt_guava)
  add_executable(pipe_cost EXCLUDE_FROM_ALL cost.cpp)
  target_link_libraries(pipe_cost PRIVATE wilt::checking)
  add_dependencies(pipe_cost wilt_guava)
  set_target_properties(pipe_cost PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WILT_BIN_DIR})
  target_compile_definitions(pipe_cost PRIVATE
    DIRECT="java -XX:+UseSerialGC -Xmn4m -cp ${WILT_GUAVA_JAR} ${CMAKE_CURRENT_SOURCE_DIR}/Direct.java")
endif()
