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
      - uses: actions/checkout@11d5960a326750d5838078e36cf38b85af677262 # v4.4.0
      - uses: mamba-org/setup-micromamba@add3a49764cedee8ee24e82dfde87f5bc2914462 # v2.0.7
      - uses: ./.github/actions/kubewarden
      - run: rustup target add wasm32-wasip1
      - name: Run all checks, as root for the test cluster
        env:
          REQUIRE_NEIGHBOURS: kubewarden
        run: sudo --preserve-env env "PATH=$PATH" "HOME=$HOME" bash .ci/run
