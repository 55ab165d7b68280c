name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      matrix:
        python: ["3.11", "3.14"]  # the oldest and the newest that the README names
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: make install
      - uses: actions/cache@v4
        with:
          path: ${{ runner.temp }}/data
          key: data-${{ hashFiles('resources/registry.toml') }}
      # Tests never use the network. They read a mirror, which is laid out as the cache is.
      - name: Fetch the papers' data and the references
        run: |
          .venv/bin/python - <<'END'
          from roughmaw.io.download import obtain
          from roughmaw.io.registry import registry

          for name in sorted(registry().keys() - {"gisette"}):  # it is large, and no test reads it
              obtain(name)
          END
        env:
          ROUGHMAW_CACHE: ${{ runner.temp }}/data
      - run: .ci/run
        env:
          ROUGHMAW_MIRROR: ${{ runner.temp }}/data
