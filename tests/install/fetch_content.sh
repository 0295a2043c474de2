#!/bin/bash
# Builds and audits the examples through FetchContent, from a git repository of the checkout as it
# stands. This is also the one build of wilt with g++, and its warnings are errors.
set -euo pipefail
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"
export CC=${CC:-gcc} CXX=${CXX:-g++}

git init --quiet --bare --initial-branch=main wilt.git
snapshot=(git --git-dir="$work/wilt.git" -C "$checkout" --work-tree=.)
"${snapshot[@]}" add .
"${snapshot[@]}" -c user.name=wilt -c user.email=wilt@localhost commit --quiet --message=Snapshot
url=file://$work/wilt.git

# The full build below compiles the same core, so here it is enough to see what would be built.
configure_filter_only filter-only -DWILT_GIT="$url"
if ninja -C filter-only -t commands | grep -E 'wilt_(targets|audit)|murmurhash'; then
  fail "the filter alone needs more than its own dependencies"
fi

# While g++ has the libraries built, it also replays the fuzz corpora.
cat >>examples/CMakeLists.txt <<'END'
find_package(OpenSSL REQUIRED)
find_package(hwy REQUIRED)
add_executable(corpora ${wilt_SOURCE_DIR}/tests/fuzz/corpus_test.cpp)
target_compile_definitions(corpora PRIVATE WILT_CORPUS="${wilt_SOURCE_DIR}/fuzz/corpus")
target_link_libraries(corpora PRIVATE wilt_own_fuzzers GTest::gtest_main)
add_test(NAME corpora COMMAND corpora)
END
cmake -S examples -B built -DWILT_GIT="$url" -DWILT_WERROR=ON
cmake --build built --parallel "$(nproc)" -- -k 0
ctest --test-dir built --output-on-failure --no-tests=error
