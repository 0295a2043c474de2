name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    # The reference system, whose compilers and libraries the asserted verdicts belong to.
    container: debian:12
    timeout-minutes: 45
    steps:
      - name: Install what the next steps need
        run: apt-get update && apt-get install --yes bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Build, lint and test
        run: |
          git config --global --add safe.directory "$PWD"
          .ci/run
