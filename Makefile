# Every target sets up what it needs, in .venv. `make help` lists them.

SHELL := bash -o pipefail
SYSTEM_PYTHON ?= python3
VENV ?= .venv
export W2V_DATA ?= ../shared/data

PYTHON := $(VENV)/bin/python
W2V := $(VENV)/bin/w2v
INSTALLED := $(VENV)/.installed
INSTALLED_DEV := $(VENV)/.installed-dev

# Ends a pipeline. The file gets its name only once every command has succeeded.
into = > $(1).partial && mv $(1).partial $(1) || { rm -f $(1).partial; exit 1; }

.DEFAULT_GOAL := help
.DELETE_ON_ERROR:
.PHONY: help demo test test-firefox test-teacher test-lowest lint bench docs site clean

help: ## List the targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /|/' \
	  | awk -F'|' '{ printf "  make %-13s %s\n", $$1, $$2 }'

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

# From 1.65, Playwright sends a command that Debian's Firefox does not know.
FOR_FIREFOX := $(VENV)/for-firefox
test-firefox: $(INSTALLED_DEV) ## Test the page of explore in Firefox
	test -d $(FOR_FIREFOX) || $(PYTHON) -m pip install --quiet --target $(FOR_FIREFOX) 'playwright==1.64.*'
	PYTHONPATH=$(abspath $(FOR_FIREFOX)) $(PYTHON) -m pytest -m firefox -n 2 --dist loadfile tests/explorer

test-teacher: $(INSTALLED_DEV) ## Test --teacher with PyTorch and a real model, which is downloaded
	$(PYTHON) -m pip install --quiet --editable '.[teacher]'
	$(PYTHON) -m pytest -m teacher tests/training/test_real_teacher.py

# Our dependencies are pinned first, so that the tools for testing can be as new as those allow.
LOWEST := $(VENV)/lowest
test-lowest: | $(PYTHON) ## Run the tests on the oldest versions that pyproject.toml allows
	$(PYTHON) -m pip install --quiet uv
	$(PYTHON) -m uv venv --quiet --clear --python $(PYTHON) $(LOWEST)
	$(PYTHON) -m uv pip compile --quiet --python $(LOWEST) --resolution lowest-direct \
	  --only-binary :all: --extra all pyproject.toml --output-file $(LOWEST)/pins.txt
	$(PYTHON) -m uv pip install --quiet --python $(LOWEST) --constraints $(LOWEST)/pins.txt --editable '.[test]'
	$(LOWEST)/bin/python -m pytest -n auto --maxprocesses 4 --dist loadfile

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

# A generator that fails leaves its file as it was.
docs: $(INSTALLED_DEV) ## Rewrite the references, the notebook and the type stub, and build the site
	@$(PYTHON) recipes/public_stub.py $(call into,src/w2v_cli/__init__.pyi)
	@$(PYTHON) recipes/command_reference.py $(call into,docs/commands.md)
	@$(PYTHON) recipes/python_reference.py $(call into,docs/api.md)
	@$(PYTHON) recipes/lesson_notebook.py $(call into,docs/word2vec.ipynb)
	@$(MAKE) --no-print-directory site

# From nothing each time, since Sphinx reports a broken link only in a page that it builds again.
site: $(INSTALLED_DEV) ## Build the manual as it stands into out/site; a broken link fails
	@rm -rf out/site out/doctrees
	$(PYTHON) -m sphinx --quiet --fail-on-warning --doctree-dir out/doctrees docs out/site
	@echo "Open this page in a browser: $(CURDIR)/out/site/index.html"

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
