# shellcheck shell=bash
# Starts a new user in an empty directory, with a copy of the examples.

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$checkout/docs/examples" "$work"
cd "$work" || exit
export CMAKE_GENERATOR=Ninja

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Configures examples/library into the folder $1, as if the suite's own packages were absent.
configure_filter_only() {
  cmake -S examples/library -B "$@" --no-warn-unused-cli \
    -DCMAKE_DISABLE_FIND_PACKAGE_{fmt,CLI11,nlohmann_json,GTest,PkgConfig}=ON
}
