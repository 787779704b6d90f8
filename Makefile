PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# `make test JOBS=0` runs the tests in one process, as a debugger needs.
JOBS ?= auto
PYTEST := $(BIN)/pytest --numprocesses=$(JOBS) --maxprocesses=8 --dist=worksteal
IN_FIREFOX := CHUNKSCOPE_TEST_BROWSER=firefox PYTHONPATH=$(abspath $(VENV)/firefox)
ON_SITE := CHUNKSCOPE_TEST_BUILD=site

export DENO_NO_UPDATE_CHECK := 1
# The tests start hundreds of processes, and each would compile the project again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run check test test-js test-firefox test-engines test-models test-space
.PHONY: test-site test-site-quick firefox
.PHONY: lint format bundle scoreboard pictures install browser engines releases
.PHONY: plugin-matrix bench-plugins release-matrix test-setup
.PHONY: bench bench-commands bench-ready bench-page bench-awkward bench-load bench-servers bench-proxy
.PHONY: bench-site fuzz

run: $(VENV)/.runtime-ready
	$(BIN)/chunkscope serve $(ARGS)

# The quick part of `test`: no browser, no packaging, no property test and none marked `slow`.
check: lint test-js
	$(PYTEST) --ignore=tests/browser -m "not slow and not hypothesis" $(ARGS)

test: lint test-js browser
	$(PYTEST) $(ARGS)

test-js: $(VENV)/.dev-ready
	$(BIN)/deno test --allow-read=.

test-firefox: firefox
	$(IN_FIREFOX) $(BIN)/pytest @tests/browser/firefox.txt $(ARGS)

test-site: browser firefox
	$(BIN)/pytest tests/site $(ARGS)
	$(ON_SITE) $(PYTEST) tests/browser $(ARGS)
	$(ON_SITE) $(IN_FIREFOX) $(BIN)/pytest @tests/browser/firefox.txt $(ARGS)

# In one process, since each would start a Python of its own in the browser.
test-site-quick: browser firefox
	$(BIN)/pytest tests/site $(ARGS)
	$(ON_SITE) $(BIN)/pytest @tests/browser/site.txt $(ARGS)
	$(ON_SITE) $(IN_FIREFOX) $(BIN)/pytest tests/browser/test_live.py -k hangs_up $(ARGS)

test-engines: engines releases $(VENV)/xgrammar/.ready
	$(PYTEST) tests/engines $(ARGS)

test-models: browser $(VENV)/models/.ready
	CHUNKSCOPE_TEST_MODELS_ENV=$(abspath $(VENV)/models) $(BIN)/pytest tests/models $(ARGS)

test-space: browser $(VENV)/space/.ready
	CHUNKSCOPE_TEST_SPACE_ENV=$(abspath $(VENV)/space) $(BIN)/pytest tests/space $(ARGS)

# Rewrites the tables in docs/releases.md.
release-matrix: engines
	$(BIN)/python -m scripts.release_matrix $(ARGS)

# `ARGS="-k vllm_usual"` runs one release.
plugin-matrix: engines releases engine-vllm@0.36.0
	$(BIN)/pytest tests/engines/plugin_matrix.py $(ARGS)

bench: engines browser
	$(BIN)/python -m tests.bench.core $(ARGS)

bench-commands: $(VENV)/.dev-ready
	$(BIN)/python -m tests.bench.commands $(ARGS)

bench-ready: browser
	$(BIN)/python -m tests.bench.ready $(ARGS)

bench-page: browser
	$(BIN)/python -m tests.bench.page $(ARGS)

bench-site: browser
	$(BIN)/python -m tests.bench.site $(ARGS)

bench-awkward: $(VENV)/.dev-ready
	$(BIN)/python -m tests.bench.awkward $(ARGS)

bench-load: engines
	$(BIN)/python -m tests.bench.load $(ARGS)

bench-servers: engines
	$(BIN)/python -m tests.bench.servers $(ARGS)

bench-proxy: $(VENV)/.dev-ready
	$(BIN)/python -m tests.bench.proxy $(ARGS)

bench-plugins: engines
	$(BIN)/python -m tests.bench.plugins $(ARGS)

fuzz: $(VENV)/.fuzz-ready
	for name in core definitions pastes links templates options proxy reports; do \
		$(BIN)/python -m tests.fuzz.$$name -max_total_time=600 $(ARGS) || exit; \
	done
	$(BIN)/deno run tests/fuzz/searches.js 60
	$(BIN)/deno run tests/fuzz/editor.js 60

lint: $(VENV)/.dev-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/deno lint
	$(BIN)/deno fmt --check

format: $(VENV)/.dev-ready
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(BIN)/deno fmt

# Run this after changing a module that the stepper imports.
bundle: $(VENV)/.dev-ready
	$(BIN)/python -m scripts.bundle_stepper

# `ARGS="vllm --cases 30"` records one column, with fewer cases.
scoreboard: $(VENV)/.runtime-ready
	$(BIN)/python -m scripts.record_scoreboard $(ARGS)

# The README's animation, and the screenshot in docs/page.md.
pictures: browser engine-vllm
	$(BIN)/python -m scripts.record_pictures

install: $(VENV)/.runtime-ready

browser: $(VENV)/.dev-ready
	$(BIN)/python scripts/ensure_browser.py chromium

firefox: $(VENV)/firefox/.ready
	$(BIN)/python scripts/ensure_browser.py firefox

engines: $(addprefix engine-,vllm sglang ollama llama.cpp)

# A few far-apart ones, for the tests.
releases: $(addprefix engine-,vllm@0.8.5 vllm@0.13.0 vllm@0.26.0)
releases: $(addprefix engine-,sglang@0.4.10 sglang@0.5.9 ollama@0.12.3)

engine-%: $(VENV)/.dev-ready
	$(BIN)/chunkscope engines install $*

# All that the test targets need, but for Firefox. With `--jobs`, the installs overlap.
test-setup: browser engines releases $(patsubst %,$(VENV)/%/.ready,models space xgrammar firefox)

# Each stamp is written last, so a step that was interrupted runs again.

$(VENV)/.created:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit( \
		"Chunkscope needs Python 3.11 or later. Name one with: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	@touch $@

$(VENV)/.runtime-ready: $(VENV)/.created requirements.txt pyproject.toml
	$(BIN)/python -m pip install --quiet --requirement requirements.txt --editable .
	@touch $@

$(VENV)/.dev-ready: $(VENV)/.runtime-ready requirements-dev.txt
	$(BIN)/python -m pip install --quiet --requirement requirements-dev.txt
	@touch $@

$(VENV)/.fuzz-ready: $(VENV)/.dev-ready requirements-fuzz.txt
	$(BIN)/python -m pip install --quiet --requirement requirements-fuzz.txt
	@touch $@

# Folders of their own keep xgrammar and an older Playwright out of reach of all but their tests.
$(VENV)/xgrammar/.ready $(VENV)/firefox/.ready: $(VENV)/%/.ready: requirements-%.txt | $(VENV)/.dev-ready
	rm -rf $(@D)
	$(BIN)/python -m pip install --quiet --no-deps --target $(@D) --requirement $<
	@touch $@

# The next two are not compiled as they are installed, since their tests import little of them.

# PyTorch gets an environment of its own, so that the other tests show that nothing else needs it.
$(VENV)/models/.ready: requirements.txt requirements-models.txt | $(VENV)/.created
	$(BIN)/python -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --no-compile $(addprefix --requirement ,$^)
	@touch $@

# What a Space's builder installs, and nothing else.
$(VENV)/space/.ready: requirements.txt | $(VENV)/.created
	$(BIN)/python -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --no-compile --requirement $< "gradio[oauth,mcp]"
	@touch $@
