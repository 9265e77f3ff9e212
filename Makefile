PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check
# The tests start hundreds of processes, each of which would compile gpuopt's Python anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo build test test-interpreted lint clean

demo: build
	$(BIN)/gpuopt examples/vector_add.mlir -gpu-kernel-outlining -convert-gpu-to-llvm

# After an edit to the grammar or to a module that has a .pxd file.
build: .venv/.installed
	@$(BIN)/python build_core.py

test: .venv/.ready build
	$(BIN)/lit -sv test
	$(BIN)/pytest -q -n auto

# The core's tests, on a copy of the package without its extension modules.
test-interpreted: .venv/.ready build
	rm -rf build/interpreted
	mkdir -p build/interpreted
	cp -R gpuopt build/interpreted
	find build/interpreted -name '*.so' -delete
	PYTHONPATH=$(CURDIR)/build/interpreted $(BIN)/gpuopt --version | grep interpreted
	PYTHONPATH=$(CURDIR)/build/interpreted $(BIN)/pytest -q -n auto test/unit/core

lint: .venv/.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/.installed: pyproject.toml
	@echo "Installing gpuopt in .venv. Compiling its core takes a few minutes."
	$(PYTHON) -m venv .venv
	$(PIP) -e '.[build]'
	touch $@

.venv/.ready: .venv/.installed
	$(PIP) -e '.[test,lint]'
	touch $@

clean:
	rm -rf .venv build dist gpuopt/built.*.stamp gpuopt/parser/mlir.tables
	find gpuopt -name '*.so' -delete
