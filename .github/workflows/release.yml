# A tag such as v0.1.0 builds every platform and drafts a release. A manual run only builds.
name: release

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
  build:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # Built in an older system than the runner's, so that the binaries start on glibc 2.35 too.
          - name: linux-x86_64
            runner: ubuntu-24.04
            container: buildpack-deps:jammy
            target: x86_64-unknown-linux-gnu
            features: --features alsa,wayland
          - name: linux-arm64
            runner: ubuntu-24.04-arm
            container: buildpack-deps:jammy
            target: aarch64-unknown-linux-gnu
            features: --features alsa,wayland
          # Static, for servers that have no ALSA and no display.
          - name: linux-x86_64-terminal
            runner: ubuntu-24.04
            target: x86_64-unknown-linux-musl
            features: --no-default-features
          - name: macos-arm64
            runner: macos-15
            target: aarch64-apple-darwin
          - name: macos-x86_64
            runner: macos-15-intel
            target: x86_64-apple-darwin
          - name: windows-x86_64
            runner: windows-2022
            target: x86_64-pc-windows-msvc
            # So that no Visual C++ runtime has to be installed.
            rustflags: -C target-feature=+crt-static
    env:
      TARGET: ${{ matrix.target }}
      FEATURES: ${{ matrix.features }}
      PACKAGE: trapdoor-${{ matrix.name }}
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
      - name: Keep line ends as committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install rustup, which the container lacks
        if: matrix.container
        run: |
          curl --proto '=https' --tlsv1.2 --fail --silent --show-error https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - name: Install Rust
        run: rustup toolchain install stable --profile minimal --target "$TARGET,wasm32-unknown-unknown" --no-self-update
      - name: Install ALSA's headers
        if: contains(matrix.features, 'alsa')
        run: apt-get update && apt-get install --yes libasound2-dev
      - name: Build
        run: |
          read -ra features <<< "$FEATURES"
          cargo +stable build --profile dist --locked --target "$TARGET" --features web "${features[@]}"
          mkdir "$PACKAGE"
          cp -R README.md LICENSE-* docs editors "$PACKAGE"
          cp "target/$TARGET/dist/trapdoor${{ runner.os == 'Windows' && '.exe' || '' }}" "$PACKAGE"
      - name: Check that the binary has the tag's version
        if: github.ref_type == 'tag'
        run: test "$("$PACKAGE/trapdoor" --version)" = "trapdoor ${GITHUB_REF_NAME#v}"
      - name: Check that the binary plays the bundled adventure
        run: |
          printf '\n\nn\ne\nexamine rug\n' | TRAPDOOR_HOME="$RUNNER_TEMP/home" "$PACKAGE/trapdoor" > played.txt
          grep TRAPDOOR played.txt
      - name: Check that the binary publishes a page
        run: '"$PACKAGE/trapdoor" publish --output "$RUNNER_TEMP/page.html"'
      - name: Add the extension for VS Code
        run: '"$PACKAGE/trapdoor" editor vscode --output "$PACKAGE/editors/trapdoor.vsix"'
      - name: Pack
        run: |
          mkdir dist
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "dist/$PACKAGE.zip" "$PACKAGE"
          else
            tar -czf "dist/$PACKAGE.tar.gz" "$PACKAGE"
          fi
      - name: Offer the extension on its own too, from one of the builds
        if: matrix.name == 'linux-x86_64'
        run: cp "$PACKAGE/editors/trapdoor.vsix" dist/trapdoor-vscode.vsix
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist/*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum trapdoor-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes trapdoor-* SHA256SUMS
