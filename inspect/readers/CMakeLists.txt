# A reader is built only if its library is found, as an adapter is.

wilt_adapter(parquet_reader parquet/bloom_filter_reader.h parquet arrow
             HINTS ${WILT_CONDA_PREFIX} SERVER)

# A newer RocksDB reads more files, so one in the conda environment comes first.
if(WILT_CONDA_PREFIX AND EXISTS ${WILT_CONDA_PREFIX}/include/rocksdb)
  set(newer HINTS ${WILT_CONDA_PREFIX})
endif()
wilt_adapter(rocksdb_reader rocksdb/sst_file_reader.h rocksdb ${newer} SERVER)
# RocksDB is released without type information, which a class derived from its own would need.
set_source_files_properties(rocksdb_reader.cpp PROPERTIES COMPILE_OPTIONS -fno-rtti)
