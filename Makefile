PYTHON ?= python3
CORES ?= all
UV := .tools/bin/uv
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: all install install-slurm test test-bounds test-install test-kills lint coverage calibration figures

all: install
	.venv/bin/snakemake --cores $(CORES)

install: .venv/.installed

# Apart from the rest, because Snakemake takes a third longer to start with the plugin.
install-slurm: install
	$(UV) sync --locked --extra slurm --compile-bytecode --python "$(PYTHON)"

# The README's figure of the two papers.
figures: install
	.venv/bin/snakemake --cores $(CORES) results/figures/papers.svg
	cp results/figures/papers.svg docs/papers.svg

test: install
	.venv/bin/pytest --numprocesses auto --dist loadgroup

# Kernels check no index, so a wrong one passes unseen in `make test`.
PARSER_TESTS := tests/io/expression tests/io/reads tests/io/test_packed_cells.py tests/reads/test_fuzzing.py
DENOISER_TESTS := tests/reads/test_merging.py tests/studies/asvs tests/studies/pools tests/words/test_kernels.py

test-bounds: install
	NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR="$(CURDIR)/.bounds_cache" .venv/bin/pytest \
		--numprocesses auto --dist loadfile -m "not install and not kills" \
		tests/compute/test_bounds_checks.py $(PARSER_TESTS) $(DENOISER_TESTS)

test-install: install
	.venv/bin/pytest -m install

test-kills: install
	.venv/bin/pytest -m kills

lint: install
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports
	.venv/bin/snakefmt --check Snakefile workflow
	.venv/bin/snakemake --lint

coverage:
	PYTEST_ADDOPTS=--cov $(MAKE) test

# The network for small references, after a change to reads/search or reads/confidence.
calibration: install
	.venv/bin/python -m roughmaw.reads.confidence.gold

.venv/.installed: pyproject.toml uv.lock | $(UV)
	$(UV) sync --locked --inexact --compile-bytecode --python "$(PYTHON)"
	.venv/bin/python -m compileall -q workflow/roughmaw
	touch $@

$(UV):
	"$(PYTHON)" -m venv .tools
	.tools/bin/pip install --quiet "uv>=0.11,<1"
