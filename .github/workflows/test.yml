name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - uses: ./.github/actions/kubewarden
      - run: rustup target add wasm32-wasip1
      - name: Run all checks, as root for the test cluster
        env:
          REQUIRE_NEIGHBOURS: kubewarden
        run: sudo --preserve-env env "PATH=$PATH" "HOME=$HOME" bash .ci/run
