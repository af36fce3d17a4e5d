name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: 0
  CARGO_PROFILE_DEV_DEBUG: false

jobs:
  everything:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      # Ubuntu's Chromium is a snap, and the runner has Chrome already.
      CHROMIUM: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/tools
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  # What depends on the system: the program, the C library by way of .NET, and the wheel.
  others:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-15, windows-2022]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/tools
      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 10.0.x
      - run: cargo build --locked --all-targets
      - run: cargo test --locked --no-fail-fast
      - run: .ci/dotnet
      - run: pip install './bindings/python[test]'
        env:
          MATURIN_PEP517_ARGS: --profile dev
      - run: pytest bindings/python/tests
