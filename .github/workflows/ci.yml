name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - run: cargo test --locked

  build:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: test
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-musl, name: cowbatch-linux }
          - { os: macos-latest, target: aarch64-apple-darwin, name: cowbatch-macos }
          - { os: macos-latest, target: x86_64-apple-darwin, name: cowbatch-macos-intel }
          # With the C runtime linked in, the file runs on a Windows that has nothing installed.
          - os: windows-latest
            target: x86_64-pc-windows-msvc
            name: cowbatch.exe
            suffix: .exe
            flags: -C target-feature=+crt-static
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      NAME: ${{ matrix.name }}
      SUFFIX: ${{ matrix.suffix }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v6
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y musl-tools
      - run: |
          rustup target add "$TARGET"
          cargo build --profile dist --locked --target "$TARGET"
          cp "target/$TARGET/dist/cowbatch$SUFFIX" "$NAME"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.name }}
          path: ${{ matrix.name }}

  wheel:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: test
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, name: linux }
          - { os: macos-latest, name: macos }
          - { os: macos-latest, name: macos-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, name: windows, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v6
      - if: matrix.target
        run: rustup target add "$TARGET"
      - run: scripts/build-wheel ${TARGET:+"$TARGET"}
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-${{ matrix.name }}
          path: target/wheels/*.whl

  release:
    needs: [build, wheel]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: binaries
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" binaries/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
