# Copy this to .github/workflows/ in a port's repository, and check-port.sh to ci/.
# It expects blitref's source in third_party/blitref, as a submodule, and the scenes in screens/.
name: UI
on: [push, pull_request]
jobs:
  ui:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: {submodules: true}
      - run: make -C third_party/blitref package && sudo apt-get install -y ./third_party/blitref/build/blitref_*.deb
      - run: make # the port
      - run: ci/check-port.sh screens results ./port
      - uses: actions/upload-artifact@v4
        if: failure()
        with: {name: ui-results, path: results}
