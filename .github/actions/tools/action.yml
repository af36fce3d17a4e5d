name: Tools
description: Rust, Python and Node, with their caches

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v5
      with:
        python-version: "3.11"
    - uses: actions/setup-node@v4
      with:
        node-version: 20
        cache: npm
    # A newer clippy has new warnings.
    - shell: bash
      run: |
        rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt --target wasm32-unknown-unknown
        rustup default 1.95
    - uses: Swatinem/rust-cache@v2
      with:
        # Its cleaning would leave the tools that are under target/ half there.
        cache-targets: false
        cache-directories: |
          target/debug
          target/fuzz
          target/release
          target/web
