# Every target sets up what it needs, in .venv. `make help` lists them.

SHELL := bash -o pipefail
SYSTEM_PYTHON ?= python3
VENV ?= .venv
export W2V_DATA ?= ../shared/data

PYTHON := $(VENV)/bin/python
W2V := $(VENV)/bin/w2v
INSTALLED := $(VENV)/.installed
INSTALLED_DEV := $(VENV)/.installed-dev

.DEFAULT_GOAL := help
.DELETE_ON_ERROR:
.PHONY: help demo test lint bench docs clean

help: ## List the targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /|/' \
	  | awk -F'|' '{ printf "  make %-8s %s\n", $$1, $$2 }'

demo: $(INSTALLED) ## Train on the demo corpus, ask it questions, and write a picture and a page
	@mkdir -p out
	$(W2V) train -c demo -o out/demo.npz
	$(W2V) similar cat paris -m out/demo.npz -n 3
	@echo; echo "king − man + woman = ?"
	$(W2V) analogy king man woman -m out/demo.npz -n 3
	$(W2V) pca --pairs king queen prince princess man woman boy girl -m out/demo.npz --plot out/demo.png
	$(W2V) explore -m out/demo.npz -o out/demo.html
	@echo; echo "Open this page in a browser: $(CURDIR)/out/demo.html"

test: $(INSTALLED_DEV) ## Run the tests
	$(PYTHON) -m pytest -n auto --maxprocesses 4 --dist loadfile

lint: $(INSTALLED_DEV) node_modules/.installed ## Check the style, the types and the layers
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports
	npm run --silent lint

SIZE ?= full
BENCH ?= training
bench: $(INSTALLED_DEV) ## Race gensim; SIZE=quick for a slice; BENCH=NAME and PARTS=... choose another
	$(PYTHON) benchmarks/$(BENCH).py $(SIZE) $(PARTS)

docs: $(INSTALLED) ## Write docs/commands.md from the program's help
	$(PYTHON) recipes/command_reference.py > docs/commands.md

clean: ## Remove out/ and the caches
	rm -rf out .*_cache

$(PYTHON):
	$(SYSTEM_PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "w2v needs Python 3.11 or later. Name one with SYSTEM_PYTHON=...")'
	$(SYSTEM_PYTHON) -m venv $(VENV)

# pip compiles no bytecode for an editable install, and Python may be set to write none.
$(INSTALLED): pyproject.toml | $(PYTHON)
	$(PYTHON) -m pip install --quiet --editable .
	@$(PYTHON) -m compileall -q src
	@touch $@

$(INSTALLED_DEV): pyproject.toml | $(PYTHON)
	$(PYTHON) -m pip install --quiet --editable '.[dev]'
	@$(PYTHON) -m compileall -q src
	@touch $@ $(INSTALLED)

node_modules/.installed: package.json
	npm install --silent --no-audit --no-fund
	@touch $@

include recipes/*.mk
