#!/usr/bin/env bash
# Replaces the committed corpora with the fewest inputs that reach all that they and a campaign did.
# Inputs named regression-* always stay.
#
#   fuzz/minimise.sh [DIR]    DIR is that of `wilt fuzz --dir DIR`; the fuzzer must be built
set -euo pipefail
campaign=$(realpath "${1:-wilt-fuzz}")/own/corpus
cd "$(dirname "$0")"

for found in "$campaign"/*; do
  name=${found##*/}
  kept=$(mktemp -d)
  mkdir -p "corpus/$name"
  WILT_FUZZER=$name ASAN_OPTIONS=detect_leaks=0 ../build/release/lib/wilt/fuzzer \
    -set_cover_merge=1 -use_counters=0 "$kept" "corpus/$name" "$found" 2>&1 | tail -1
  find "corpus/$name" -type f ! -name 'regression-*' -delete
  find "$kept" -type f -exec mv -t "corpus/$name" {} +
  rmdir "$kept"
done
