wilt_tests(libraries wilt::checking)
add_dependencies(libraries_tests wilt_adapters)

foreach(library rocksdb leveldb libbloom parquet boost guava)
  if(TARGET wilt_${library})
    add_test(NAME long.verdict.${library}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/verdicts.py $<TARGET_FILE:wilt> ${library})
    set_tests_properties(long.verdict.${library} PROPERTIES PROCESSORS 2)
  elseif(WILT_CONDA_PREFIX)
    # Whoever fetched the optional two, as CI does, expects all six.
    add_test(NAME long.verdict.${library} COMMAND wilt audit ${library})
  endif()
endforeach()

# Programs that show the findings without wilt. Each links only what its adapter drives.
function(confirm library)
  if(TARGET wilt_${library})
    add_executable(confirm_${library} confirm/${library}.cpp)
    get_target_property(linked wilt_${library} LINK_LIBRARIES)
    list(FILTER linked EXCLUDE REGEX "^wilt::|NOTFOUND")
    target_link_libraries(confirm_${library} PRIVATE ${linked})
    target_link_options(confirm_${library} PRIVATE LINKER:--allow-shlib-undefined)
    target_include_directories(confirm_${library} SYSTEM PRIVATE ${WILT_${library}_INCLUDE})
    add_test(NAME confirm.${library} COMMAND ${ARGN})
  endif()
endfunction()

confirm(rocksdb sh -c "\"$0\" attack pollute rocksdb --run-seed 1 --keys-out keys && \"$1\" rocks <keys"
        $<TARGET_FILE:wilt> $<TARGET_FILE:confirm_rocksdb>)
if(TARGET confirm_rocksdb)
  add_executable(rocksdb_tag confirm/rocksdb_tag.cpp)
  target_link_libraries(rocksdb_tag PRIVATE wilt::core $<TARGET_PROPERTY:confirm_rocksdb,LINK_LIBRARIES>)
  target_include_directories(rocksdb_tag SYSTEM PRIVATE ${WILT_rocksdb_INCLUDE})
  add_test(NAME confirm.rocksdb.tag COMMAND sh -c
           "\"$0\" attack pollute rocksdb --run-seed 2 --keys-out to-tag && \"$1\" tagged <to-tag"
           $<TARGET_FILE:wilt> $<TARGET_FILE:rocksdb_tag>)
  add_test(NAME confirm.rocksdb.16 COMMAND sh -c
           "\"$0\" attack pollute rocksdb --set bits=16 --run-seed 1 --keys-out keys16 && \"$1\" rocks16 16 45 <keys16"
           $<TARGET_FILE:wilt> $<TARGET_FILE:confirm_rocksdb>)
endif()
confirm(leveldb confirm_leveldb level)
confirm(libbloom confirm_libbloom)
confirm(parquet confirm_parquet)
if(TARGET confirm_parquet)
  add_executable(parquet_bitset confirm/parquet_bitset.cpp)
  target_link_libraries(parquet_bitset PRIVATE wilt::core $<TARGET_PROPERTY:confirm_parquet,LINK_LIBRARIES>)
  target_link_options(parquet_bitset PRIVATE LINKER:--allow-shlib-undefined)
  target_include_directories(parquet_bitset SYSTEM PRIVATE ${WILT_parquet_INCLUDE})
  add_test(NAME parquet.bitset COMMAND parquet_bitset)
endif()
confirm(boost confirm_boost)
if(TARGET wilt_guava)
  add_test(NAME long.confirm.guava COMMAND java -Xmx1g -cp ${WILT_GUAVA_JAR}
           ${CMAKE_CURRENT_SOURCE_DIR}/confirm/ConfirmGuava.java)
endif()
