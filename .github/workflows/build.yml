name: Build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  windows-package:
    runs-on: ubuntu-24.04
    container: debian:12
    env:
      WARPGLASS_WINDOWS_CACHE: /var/cache/warpglass-windows
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: /var/cache/warpglass-windows/prefix
          key: mingw-${{ hashFiles('installer/windows/build-libraries', 'installer/windows/**/CMakeLists.txt', 'installer/windows/mingw.cmake') }}
      - run: installer/windows/package
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: build-windows/warpglass-*-windows*

  windows-install:
    needs: windows-package
    runs-on: windows-2022
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: windows
      - name: Install, run a lab, and uninstall
        shell: pwsh
        run: |
          $folder = "$env:RUNNER_TEMP\Задания 課題"
          Start-Process -Wait (Get-Item warpglass-*-setup.exe) "/S /D=$folder"
          & "$folder\bin\warpglass-cli.exe" run resources\multiply.cu --device cpu
          if ($LASTEXITCODE) { exit 1 }
          Start-Process -Wait "$folder\uninstall-warpglass.exe" /S
          if (Test-Path "$folder\bin") { exit 1 }

  windows-msvc:
    runs-on: windows-2022
    timeout-minutes: 360
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ~/AppData/Local/vcpkg/archives
          key: vcpkg-${{ hashFiles('vcpkg.json') }}
      - shell: cmd
        run: |
          call "C:\Program Files\Microsoft Visual Studio\2022\Enterprise\VC\Auxiliary\Build\vcvars64.bat"
          set VCPKG_ROOT=%VCPKG_INSTALLATION_ROOT%
          cmake --preset msvc && cmake --build --preset msvc --target warpglass && ^
          build-msvc\bin\warpglass-cli run resources\multiply.cu --device cpu
