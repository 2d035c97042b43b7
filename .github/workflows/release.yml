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
          # A Linux bundle needs the C library of the system that built it, or a newer one.
          - { os: ubuntu-22.04, program: dist/Citewell/citewell }
          - { os: windows-2022, program: dist/Citewell/citewell-cli.exe }
          - { os: macos-15, program: dist/Citewell.app/Contents/MacOS/citewell }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install the system packages
        if: runner.os == 'Linux'
        run: sudo python3 -B scripts/system_packages.py
      - name: Fetch the OCR data
        if: runner.os != 'Linux'
        run: |
          for language in eng lav; do
            curl --fail --location --create-dirs --output "$RUNNER_TEMP/tessdata/$language.traineddata" \
              "https://github.com/tesseract-ocr/tessdata_fast/raw/4.1.0/$language.traineddata"
          done
          echo "TESSDATA_PREFIX=$RUNNER_TEMP/tessdata" >> "$GITHUB_ENV"
      - name: Build
        run: python scripts/build_bundle.py --archive
      - name: Fetch a small model and validate the sample workbook
        run: ${{ matrix.program }} demo --model smollm2-360m
      - name: Check it with an empty home and no network
        if: runner.os == 'Linux'
        run: |
          ${{ matrix.program }} models export "$RUNNER_TEMP/models"
          sudo .venv/bin/python scripts/check_bundle.py "$RUNNER_TEMP/models"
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
