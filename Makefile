# Needs Python 3.11 or later and make, and Node.js with npm for `lint`, `page`, `site`, `wheel` and `js-package`.
# Each target builds the virtual environment that it uses.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
NODE_MODULES := web/node_modules/.package-lock.json
BUILD_WEB := node web/scripts/build.js --python $(BIN)/python
FILES ?= 20000
# The tests start many processes, and each would otherwise compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint compare bench playtest extras page site wheel js-package dev

demo: $(VENV)/.installed
	$(BIN)/turnwright run atb
	@echo
	$(BIN)/turnwright run beats

test: dev
	$(BIN)/pytest -n auto --dist worksteal -rfEs

lint: dev $(NODE_MODULES)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/turnwright fmt --check rulesets
	$(BIN)/turnwright check --strict rulesets
	$(BUILD_WEB) types
	npm --prefix web run --silent lint

# For example: make compare FILES=500 OPTIONS="--only laws --stop-at-first"
compare: dev
	PYTHONPATH=tests $(BIN)/python -m model.long_run --files $(FILES) $(OPTIONS)

# Every benchmark runs, even after one has failed.
bench: dev
	@failed=0; for script in tests/benchmarks/*.py; do echo "== $$script"; $(BIN)/python $$script || failed=1; done; exit $$failed

playtest: $(VENV)/.installed
	$(BIN)/turnwright check --strict --play --fights 400 rulesets

extras:
	.ci/installs --extras

page: $(VENV)/.installed $(NODE_MODULES)
	$(BUILD_WEB) page

site: $(VENV)/.installed $(NODE_MODULES)
	$(BUILD_WEB) site --out site

# The release. setup.py puts the finished page in it, in place of the page's sources.
wheel: $(VENV)/.installed $(NODE_MODULES)
	rm -rf web/build/finished
	$(BUILD_WEB) page --out web/build/finished/page
	$(BUILD_WEB) published --out web/build/finished/published
	TURNWRIGHT_FINISHED_PAGE=web/build/finished $(BIN)/pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir dist .

js-package: $(VENV)/.installed $(NODE_MODULES)
	rm -rf web/build/package
	$(BUILD_WEB) package
	mkdir -p dist
	npm pack --silent --pack-destination dist ./web/build/package

dev: $(VENV)/.installed-dev

$(NODE_MODULES): web/package-lock.json
	npm --prefix web ci --silent --ignore-scripts
	touch $@

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@ $(VENV)/.installed
