# An early warning of other systems and newer libraries. No merge or publication waits for it.
name: Weekly

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.system }}, ${{ matrix.libraries }} libraries
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: macos-latest, libraries: locked }
          - { system: windows-latest, libraries: locked }
          - { system: ubuntu-latest, libraries: newest }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      # The README's commands for a machine without make.
      - run: pip install uv
      - if: matrix.libraries == 'newest'
        run: uv lock --upgrade
      - run: uv run jupyter-book build . --all --warningiserror
      - if: ${{ !cancelled() }}
        run: uv run pytest -n auto --dist loadfile
      - if: ${{ !cancelled() }}
        run: uv run pytest -m network tests/book/test_front_page.py
