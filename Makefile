PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check
# The tests start hundreds of processes, each of which would compile gpuopt anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint clean

demo: .venv/.installed
	$(BIN)/gpuopt examples/vector_add.mlir -gpu-kernel-outlining -convert-gpu-to-llvm

test: .venv/.ready
	$(BIN)/lit -sv test
	$(BIN)/pytest -q

lint: .venv/.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(PIP) -e .
	touch $@

.venv/.ready: .venv/.installed
	$(PIP) -e '.[cuda,test,lint]'
	touch $@

clean:
	rm -rf .venv build dist
