name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux bundle needs the C library of the system that built it, or a newer one, so it is built in an old
          # container. The check hides Python and the network in namespaces, for which it needs the privileges.
          - os: ubuntu-latest
            container: ubuntu:22.04
            program: dist/Citewell/citewell
            python: .venv/bin/python
          - { os: windows-2022, program: dist/Citewell/citewell-cli.exe, python: .venv/Scripts/python }
          - { os: macos-15, program: dist/Citewell.app/Contents/MacOS/citewell }
    runs-on: ${{ matrix.os }}
    container:
      image: ${{ matrix.container }} # With no image, the job runs on the runner itself.
      options: --privileged
    defaults:
      run:
        shell: bash
    steps:
      - name: Prepare the container
        if: matrix.container
        run: |
          apt-get update --quiet
          DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
            ca-certificates curl file git libsqlite3-0 libssl3 lsb-release xz-utils
          # The runner's own copies of Python need its newer C library.
          echo "AGENT_TOOLSDIRECTORY=/opt/tools" >> "$GITHUB_ENV"
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install the system packages
        if: runner.os == 'Linux'
        run: python3 -B scripts/system_packages.py
      - name: Fetch appimagetool
        if: runner.os == 'Linux'
        run: |
          curl --fail --location --output /usr/local/bin/appimagetool \
            https://github.com/AppImage/appimagetool/releases/download/1.9.0/appimagetool-x86_64.AppImage
          chmod +x /usr/local/bin/appimagetool
          echo "APPIMAGE_EXTRACT_AND_RUN=1" >> "$GITHUB_ENV"
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: |
          choco install nsis --yes --no-progress
          printf '%s\n' 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"
      - name: Install the Vulkan SDK
        if: runner.os != 'macOS'
        uses: jakoch/install-vulkan-sdk-action@v1
      - name: Fetch the OCR data
        if: runner.os != 'Linux'
        run: |
          for language in eng lav; do
            curl --fail --location --create-dirs --output "$RUNNER_TEMP/tessdata/$language.traineddata" \
              "https://github.com/tesseract-ocr/tessdata_fast/raw/4.1.0/$language.traineddata"
          done
          echo "TESSDATA_PREFIX=$RUNNER_TEMP/tessdata" >> "$GITHUB_ENV"
      - name: Build
        run: python scripts/build_bundle.py --installer
      - name: Fetch a small model and validate the sample workbook
        run: ${{ matrix.program }} demo --model smollm2-360m
      - name: Check it with an empty home
        if: matrix.python
        run: |
          ${{ matrix.program }} models export "$RUNNER_TEMP/models"
          ${{ matrix.python }} scripts/check_bundle.py "$RUNNER_TEMP/models"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/Citewell-*
          compression-level: 0

  draft:
    if: startsWith(github.ref, 'refs/tags/')
    needs: bundle
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" Citewell-* --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
