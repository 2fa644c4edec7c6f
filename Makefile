PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
UV_VERSION := 0.14.0
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python
COMPILE := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --custom-compile-command "make lock"
BENCHMARKS ?= $(basename $(notdir $(shell grep -l '^if __name__ == "__main__"' benchmarks/*.py)))

.PHONY: run test lint bench install lock translations

run: $(VENV)/.installed
	$(BIN)/retrylab serve $(ARGS)

# One process more than two cores, since many tests wait for a server or a browser.
test: install
	$(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: install
	@status=0; for name in $(BENCHMARKS); do echo "== $$name"; $(BIN)/python -m benchmarks.$$name || status=1; done; exit $$status

install: $(VENV)/.installed-dev

translations: install
	$(BIN)/python -m course_app.authoring.own_catalogues $(ARGS)

lock: $(BIN)/uv
	$(COMPILE) --extra cluster --group dev --output-file requirements-dev.txt $(ARGS)
	$(COMPILE) --constraints requirements-dev.txt --no-annotate --output-file requirements.txt

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Retry Lab needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv==$(UV_VERSION)

# Installing the project also bundles the editor and Mermaid.
$(VENV)/.installed: pyproject.toml requirements.txt hatch_build.py $(wildcard course_app/editor/*.* course_app/course/mermaid/*.*) | $(BIN)/uv
	$(INSTALL) --requirements requirements.txt --editable . --reinstall-package retrylab
	@touch $@

$(VENV)/.installed-dev: requirements-dev.txt $(VENV)/.installed
	$(INSTALL) --requirements requirements-dev.txt
	@touch $@
