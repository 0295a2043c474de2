#!/bin/bash
# installed.sh moved|deb BUILD_DIR
# Builds and audits the examples against an install that was moved, or against the unpacked .deb.
set -euo pipefail
way=$1
build=$(realpath "$2")
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"

prefix="$work/new home"
if [ "$way" = moved ]; then
  cmake --install "$build" --prefix "$work/first" >/dev/null
  mv first "$prefix"
else
  cpack --config "$build/CPackConfig.cmake" -B "$work/package"
  for package in libc6 libstdc++6 libfmt libhwy-dev; do
    [[ $(dpkg-deb --field package/*.deb Depends) = *"$package"* ]] || fail "$package is undeclared"
  done
  dpkg-deb --extract package/*.deb root
  mv root/usr "$prefix"
fi
PATH="$prefix/bin:$PATH"
if grep -rIlF -e "$checkout/" -e "$build" "$prefix/lib"; then fail "the install names the checkout"; fi

if [ "$way" = moved ]; then
  # Each installed header compiles alone, and all compile together.
  mapfile -t headers < <(cd "$prefix/include" && find wilt -name '*.h' | sort)
  [ "$(printf '%s\n' "${headers[@]}" | grep -cv /detail/)" -le 30 ] || fail "too many public headers"
  for header in "${headers[@]}" "${headers[*]}"; do
    # shellcheck disable=SC2086  # the last one is the whole list
    printf '#include <%s>\n' $header | "$CXX" -std=c++20 -fsyntax-only -I"$prefix/include" -xc++ -
  done
fi

configure_filter_only filter-only -DCMAKE_PREFIX_PATH="$prefix"
cmake --build filter-only
filter-only/library

cmake -S examples -B built -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_BUILD_TYPE=Release
cmake --build built
if [ "$way" = deb ]; then
  ctest --test-dir built --output-on-failure --no-tests=error -R c_audit
  exit
fi
ctest --test-dir built --output-on-failure --no-tests=error

short_audit=(--run-seed 1 --only "keys.stored,keys.lengths,rate.typical")
cd "$work/examples/python"
[ "$(wc -l <bloom.py)" -le 20 ] || fail "the Python filter has grown past 20 lines"
wilt audit 'pipe:python3 bloom.py' "${short_audit[@]}"
status=0
wilt audit 'pipe:python3 buggy.py' --run-seed 1 --only keys.lengths || status=$?
[ $status = 1 ] || fail "the planted bug was not found"

cd "$work/examples/java"
cp "$prefix/lib/wilt/WiltPipe.java" .
javac ./*.java
wilt audit 'pipe:java Bloom' "${short_audit[@]}"
