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
cover show -format=html -show-instantiations=false -output-dir="$build/html"

# Highway compiles a file once for each instruction set, under two names. A line counts once.
printf '%-34s %6s %8s\n' file lines covered
cover export -format=lcov | awk -F '[:,]' -v root="$PWD/" '
  /^SF:/ { file = substr($0, 4 + length(root)); sub(/^build\/coverage\/(include\/wilt|\.\.\/\.\.)\//, "", file) }
  /^DA:/ && file ~ /^(core\/|checking\/keys\/key_file|targets\/(catalog|pipe\/(connection|pipe_)))/ { runs[file, $2] += $3 }
  function row(name) { return sprintf("%-34s %6d %7.1f%%", name, lines[name], 100 * covered[name] / lines[name]) }
  function count(name, ran) { ++lines[name]; covered[name] += ran }
  END {
    for (line in runs) {
      split(line, part, SUBSEP)
      count(part[1], runs[line] > 0)
      if (part[1] ~ /^core/) count("all of core/", runs[line] > 0)
    }
    for (name in lines) if (name != "all of core/") print row(name) | "sort"
    close("sort")
    print row("all of core/")
    exit covered["all of core/"] < 0.95 * lines["all of core/"]
  }'
