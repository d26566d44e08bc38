name: Packages

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest system with WebKitGTK 4.1, since its programs run on the later ones.
          - { name: linux-amd64, runner: ubuntu-22.04, target: package-linux }
          - { name: linux-arm64, runner: ubuntu-22.04-arm, target: package-linux }
          - { name: windows, runner: ubuntu-24.04, target: package-windows }
          - { name: macos, runner: macos-15, target: package-macos }
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the version comes from the tags
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version: '1.26'
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
          cache-dependency-path: frontend/package-lock.json
      - run: make "$TARGET"
        env:
          TARGET: ${{ matrix.target }}
      - if: matrix.target == 'package-linux'
        run: sudo apt-get install -y --no-install-recommends ./build/dist/*.deb && paddock version
      - if: matrix.target == 'package-macos'
        run: build/dist/work/image/Paddock.app/Contents/MacOS/paddock version
      - uses: actions/upload-artifact@v4
        with:
          name: paddock-${{ matrix.name }}
          path: build/dist/paddock*
          if-no-files-found: error

  unit-tests:
    strategy:
      fail-fast: false
      matrix:
        runner: [windows-2022, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version: '1.26'
      # The tests' scripts stand for commands in a sandbox, and so use GNU's tools. The usual TMPDIR is a symlink, and too long for a socket.
      - if: runner.os == 'macOS'
        run: |
          brew install coreutils gnu-sed
          for formula in coreutils gnu-sed; do echo "$(brew --prefix "$formula")/libexec/gnubin"; done >>"$GITHUB_PATH"
          echo TMPDIR=/private/tmp >>"$GITHUB_ENV"
          echo CGO_LDFLAGS=-framework UniformTypeIdentifiers >>"$GITHUB_ENV" # which Wails uses without naming it
          make guest
      # On Windows the usual folder has a short name, RUNNER~1, in its path.
      - run: TMP="$RUNNER_TEMP" TEMP="$RUNNER_TEMP" build/unit-tests.sh

  start-on-macos:
    needs: build
    if: ${{ !cancelled() }} # another system's package may have failed
    runs-on: macos-15
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version: '1.26'
      - uses: actions/download-artifact@v4
        with:
          name: paddock-macos
      - run: |
          hdiutil attach -nobrowse -mountpoint "$RUNNER_TEMP/image" ./*.dmg
          cp -R "$RUNNER_TEMP/image/Paddock.app" /Applications
          go run ./tests/packages/startapp /Applications/Paddock.app/Contents/MacOS/paddock-desktop

  start-on-windows:
    needs: build
    if: ${{ !cancelled() }}
    runs-on: windows-2022
    timeout-minutes: 15
    defaults:
      run:
        shell: pwsh
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version: '1.26'
      - uses: actions/download-artifact@v4
        with:
          name: paddock-windows
      - name: Install
        run: |
          Start-Process -Wait (Get-Item *-setup.exe).FullName /S
          $folder = "$env:LOCALAPPDATA\Programs\Paddock"
          if ([Environment]::GetEnvironmentVariable('Path', 'User') -split ';' -notcontains $folder) { throw "$folder is not on the PATH" }
          & "$folder\paddock.exe" version
      - run: go run ./tests/packages/startapp "$env:LOCALAPPDATA\Programs\Paddock\paddock-desktop.exe"
      - name: Uninstall
        run: |
          $folder = "$env:LOCALAPPDATA\Programs\Paddock"
          Start-Process -Wait "$folder\uninstall.exe" /S
          if (Test-Path "$folder\paddock.exe") { throw "paddock.exe is still there" }
          if ([Environment]::GetEnvironmentVariable('Path', 'User') -split ';' -contains $folder) { throw "$folder is still on the PATH" }
