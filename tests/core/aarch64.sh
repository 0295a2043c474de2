#!/usr/bin/env bash
# Builds the core for 64-bit Arm and runs its portable tests, golden files included, under QEMU.
# Needs g++-aarch64-linux-gnu, qemu-user, googletest, libhwy-dev and libxxhash-dev. Compiling for
# NEON alone leaves Highway with no library to link, so no package for Arm is needed.
set -euo pipefail
cd "$(dirname "$0")/../.."
readonly out=build/aarch64 gtest=/usr/src/googletest/googletest
mkdir -p $out/include/wilt
ln -sfn "$PWD/core" "$PWD/tests" $out/include/wilt/

compile() {
  local level=-O2
  [[ $1 == core/* ]] || level=-O0
  aarch64-linux-gnu-g++ -std=c++20 $level -DNDEBUG -march=armv8-a+crypto -Wall -Wextra -Werror \
    -Wno-missing-field-initializers -DHWY_COMPILE_ONLY_STATIC -DWILT_GOLDEN='"tests/core/golden"' \
    -I$out/include -isystem $gtest -isystem $gtest/include -c "$1" -o "$out/${1//\//_}.o"
}
export -f compile
export out gtest

rm -f $out/*.o
# shellcheck disable=SC2016
printf '%s\n' tests/core/filter_test.cpp $gtest/src/gtest{-all,_main}.cc core/*.cpp core/*/*.cpp |
  xargs -P "$(nproc)" -n 1 bash -c 'compile "$0"'
aarch64-linux-gnu-g++ $out/*.o -pthread -o $out/core_tests
qemu-aarch64 -L /usr/aarch64-linux-gnu $out/core_tests --gtest_brief=1
