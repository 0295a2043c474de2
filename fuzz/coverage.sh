#!/usr/bin/env bash
# Reports by file what the committed corpora cover, and fails if that is under 95% of core/'s lines.
# Any argument is a campaign's --dir, whose corpora then count too. Pages: build/coverage/html.
set -euo pipefail
shopt -s nullglob
corpora=(fuzz/corpus)
for dir; do corpora+=("$(realpath "$dir")/own/corpus"); done
cd "$(dirname "$0")/.."
readonly build=$PWD/build/coverage

# Headers are reached through links in the build folder, and would otherwise be listed twice.
cmake -S . -B "$build" -G Ninja --log-level=WARNING -DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=None \
  -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ -DWILT_FUZZING_ENGINE=-fsanitize=fuzzer \
  -DCMAKE_CXX_FLAGS="-fprofile-instr-generate -fcoverage-mapping \
    '-fcoverage-prefix-map=$build/include/wilt=$PWD'" >/dev/null
cmake --build "$build" --target wilt_fuzzer

rm -f "$build"/*.profraw
for folder in fuzz/corpus/*/; do
  name=$(basename "$folder")
  for corpus in "${corpora[@]}"; do find "$corpus/$name" -type f -print0; done |
    WILT_FUZZER=$name LLVM_PROFILE_FILE=$build/%p.profraw \
      xargs -0 "$build/fuzz/wilt_fuzzer" 2>"$build/$name.log"
done
llvm-profdata merge "$build"/*.profraw -o "$build/all.profdata"

cover() { llvm-cov "$1" "$build/fuzz/wilt_fuzzer" -instr-profile="$build/all.profdata" "${@:2}"; }
lines_of() { cover report "$@" | awk 'NF > 10 && $8 > 0 && NR > 1 { printf "%-34s %6s %6s %8s\n", $1, $8, $9, $10 }'; }
readonly parsers=(targets/catalog.cpp targets/support/key_file.cpp targets/pipe/{connection,pipe_*}.cpp)
cover show -format=html -show-instantiations=false -output-dir="$build/html" core "${parsers[@]}"

printf '%-34s %6s %6s %8s\n' 'targets/' lines missed covered
lines_of "${parsers[@]}"
printf '\n%-34s %6s %6s %8s\n' 'core/' lines missed covered
lines_of core | awk '{ print } END { exit $4 + 0 < 95 }'
