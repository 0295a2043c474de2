foreach(way moved deb)
  add_test(NAME install.${way}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh ${way} ${PROJECT_BINARY_DIR})
  set_tests_properties(install.${way} PROPERTIES RESOURCE_LOCK install
    ENVIRONMENT "CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER}")
endforeach()
