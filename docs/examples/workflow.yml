# A GitHub Actions workflow that audits your filter. Set the repository variable WILT_GIT to the URL
# of wilt's repository, and change the step that builds the plugin.
name: wilt
on: [push, pull_request]

jobs:
  audit:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        id: wilt
        with: {path: ~/wilt, key: wilt-0.1.0-ubuntu-24.04}
      - name: Build wilt
        if: steps.wilt.outputs.cache-hit != 'true'
        env: {WILT_GIT: "${{ vars.WILT_GIT }}"}
        run: |
          git clone --depth 1 "$WILT_GIT" "$RUNNER_TEMP/wilt"
          "$RUNNER_TEMP/wilt/dev" build
          cpack --config "$RUNNER_TEMP/wilt/build/release/CPackConfig.cmake" -B ~/wilt
      - name: Install wilt
        run: sudo apt-get update && sudo apt-get install --yes --no-install-recommends ~/wilt/wilt_*.deb
      - name: Build the plugin
        run: cc -O2 -shared -fPIC bloom.c -lm -o bloom.so
      - name: Audit
        run: wilt audit bloom.so --threat none --junit wilt.xml --html wilt.html
      - uses: actions/upload-artifact@v4
        if: failure()
        with: {name: wilt-report, path: wilt.*ml}
