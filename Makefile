# Both targets make the virtual environment first. Choose its Python with: make demo PYTHON=/path/to/python3.13
PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$python && break; done)
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test lint

demo: $(VENV)/.core
	$(BIN)/semo-av analyze examples/demo.mp4 -o out
	@echo "Open out/demo/report.html in a browser."

# The test processes fill the cores, so the numerical libraries get one thread each.
test: $(VENV)/.dev
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/pyvenv.cfg:
	$(if $(PYTHON),$(PYTHON) -m venv $(VENV),$(error semo-av needs Python 3.11 or later, and none was found))

$(VENV)/.core: pyproject.toml constraints.txt | $(VENV)/pyvenv.cfg
	$(INSTALL) --editable .
	@touch $@

# Tests compare our landmarks with MediaPipe's own. Its requirements would lay a second OpenCV over ours.
$(VENV)/.dev: pyproject.toml constraints.txt | $(VENV)/pyvenv.cfg
	$(INSTALL) --editable ".[dev,cluster,neural,opensmile]"
	$(INSTALL) --no-deps "mediapipe; python_version < '3.13'"
	@touch $@ $(VENV)/.core
