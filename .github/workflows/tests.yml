# The course on real Windows, macOS and Linux. `.ci/run` has the full suite, for Debian.
name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.os }}, ${{ matrix.typed-in }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, typed-in: powershell, python: "3.13" }
          - { os: windows-latest, typed-in: cmd, python: "3.x" }
          - { os: macos-latest, typed-in: zsh, python: "3.x" }
          - { os: ubuntu-latest, typed-in: bash, python: "3.x" }
    defaults:
      run:
        shell: bash
    env:
      CHECK_CLONE: ${{ github.workspace }}/../José Núñez
      CHECK_SHELL: ${{ matrix.typed-in }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/checkout@v5
        with:
          path: fresh
      - run: mv fresh "$CHECK_CLONE"
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --editable ".[test]"
      - run: python -m playwright install --with-deps chromium
      - name: The README's first command, and a live lab
        run: python -m pytest tests/editors/check_first_command.py
      - name: The package, the command and the lessons
        run: python -m pytest -n auto -m "not browser"
