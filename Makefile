# Each target sets up what it needs: a local environment, and Qt's system libraries on Debian.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-windows lint bench figures app system

run: .venv/has-app system
	$(BIN)/svmviz $(ARGS)

test: .venv/has-test system
	$(BIN)/pytest $(ARGS)

test-windows:
	scripts/windows.sh python -m pytest $(ARGS)

lint: .venv/has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-bench
	@sh scripts/system-libraries.sh xvfb xauth
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE -u WAYLAND_DISPLAY \
		xvfb-run -a -s "-screen 0 1920x1080x24" $(BIN)/python -m benchmarks $(ARGS)

figures: .venv/has-app system
	$(BIN)/python -m scripts.figures $(ARGS)

app: $(BIN)/pip
	@sh scripts/system-libraries.sh binutils
	$(BIN)/python -m scripts.app

system:
	@sh scripts/system-libraries.sh

$(BIN)/pip:
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'svmviz needs Python 3.11 or newer. Try: make PYTHON=python3.12')"
	@$(PYTHON) -c "import ensurepip" 2>/dev/null || sh scripts/system-libraries.sh python3-venv
	$(PYTHON) -m venv .venv

.venv/has-%: pyproject.toml | $(BIN)/pip
	@echo "Installing svmviz and its Python packages into .venv"
	$(BIN)/pip install --quiet --editable '.$(if $(filter app,$*),,[$*])'
	@touch $@
