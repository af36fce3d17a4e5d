# A tag such as v0.2.0 makes a draft release, with everything that a user could want built. It publishes to no registry.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu, since a program needs a C library as new as the one that it was built on.
          - { system: ubuntu-22.04, name: linux-x64, library: libtiltyard_c.so, static: libtiltyard_c.a }
          - { system: ubuntu-22.04-arm, name: linux-arm64, library: libtiltyard_c.so, static: libtiltyard_c.a }
          - { system: macos-15, name: osx-arm64, library: libtiltyard_c.dylib, static: libtiltyard_c.a }
          - { system: macos-15-intel, name: osx-x64, library: libtiltyard_c.dylib, static: libtiltyard_c.a }
          - { system: windows-2022, name: win-x64, library: tiltyard_c.dll, static: tiltyard_c.lib, exe: .exe }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    env:
      NAME: ${{ matrix.name }}
      PROGRAM: tiltyard${{ matrix.exe }}
      LIBRARY: ${{ matrix.library }}
      STATIC: ${{ matrix.static }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/tools
      - run: cargo build --release --locked
      - name: Gather the program and the libraries
        run: |
          mkdir -p release "tiltyard-$NAME" "runtimes/$NAME/native"
          cp LICENSE bindings/c/include/tiltyard.h "tiltyard-$NAME"
          (cd target/release && cp "$PROGRAM" "$STATIC" "$LIBRARY"* "../../tiltyard-$NAME")
          cp "target/release/$LIBRARY" "runtimes/$NAME/native"
          "tiltyard-$NAME/$PROGRAM" odds duel Warrior Wizard | grep 99.9392%
          tar -czf "release/tiltyard-$NAME.tar.gz" "tiltyard-$NAME"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --manifest-path bindings/python/Cargo.toml --target-dir target/wheel --out wheels
          manylinux: "2_28"
          rust-toolchain: "1.95"
      - name: Try the wheel's command
        run: |
          pip install wheels/*.whl
          tiltyard odds duel Warrior Wizard | grep 99.9392%
          cp wheels/*.whl release
      - uses: actions/upload-artifact@v4
        with:
          name: release-${{ matrix.name }}
          path: release
      - uses: actions/upload-artifact@v4
        with:
          name: runtimes-${{ matrix.name }}
          path: runtimes

  portable:
    needs: native
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/tools
      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 10.0.x
      - uses: actions/download-artifact@v4
        with:
          pattern: runtimes-*
          path: target/runtimes
          merge-multiple: true
      - run: |
          dotnet pack bindings/dotnet/Tiltyard --output release
          npm ci
          npm run build --workspace bindings/js --workspace editors/vscode --workspace crates/playground
          npm pack --workspace bindings/js --pack-destination release
          cp editors/vscode/dist/tilt.vsix release
          tar -czf release/playground.tar.gz -C target playground
      - uses: actions/upload-artifact@v4
        with:
          name: release-portable
          path: release

  draft:
    if: github.ref_type == 'tag'
    needs: portable
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: release-*
          path: release
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" release/* --draft --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
