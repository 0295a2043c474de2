#!/usr/bin/env bash
# Builds wilt's own fuzzers to the OSS-Fuzz convention: $CC, $CXX, $CFLAGS, $CXXFLAGS and
# $LIB_FUZZING_ENGINE in; programs, seed corpora and dictionaries to $OUT. Run it from the checkout.
set -euo pipefail
readonly build=${WORK:-build}/oss-fuzz

# The system's fmt is built for libstdc++, and $CXXFLAGS may choose libc++.
export CXXFLAGS="${CXXFLAGS:-} -DFMT_HEADER_ONLY"
cmake -S . -B "$build" -G Ninja -DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=None \
  -DWILT_FUZZING_ENGINE="$LIB_FUZZING_ENGINE" -DCMAKE_SKIP_RPATH=ON \
  -DCMAKE_EXE_LINKER_FLAGS="-Wl,--disable-new-dtags,-rpath,'\$ORIGIN/lib'"
cmake --build "$build" --target wilt_fuzzer

# The machines that run the fuzzers have none of wilt's libraries.
mkdir -p "$OUT/lib"
ldd "$build/fuzz/wilt_fuzzer" | awk '$3 ~ /^\// && $1 !~ /^lib(c|m|dl|rt|pthread|resolv)\./ { print $3 }' |
  xargs cp -L -t "$OUT/lib"

# One program holds every fuzzer, and runs the one that it is named after.
for corpus in fuzz/corpus/*/; do
  name=$(basename "$corpus")
  cp "$build/fuzz/wilt_fuzzer" "$OUT/${name}_fuzzer"
  zip -qjr - "$corpus" >"$OUT/${name}_fuzzer_seed_corpus.zip"
  [[ ! -f fuzz/dictionaries/$name.dict ]] || cp "fuzz/dictionaries/$name.dict" "$OUT/${name}_fuzzer.dict"
done
