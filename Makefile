# Each target makes the virtual environment that it needs.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint sets

demo: .venv/run-installed
	$(BIN)/addml demo

test: .venv/dev-installed
	$(BIN)/pytest --numprocesses 2 --dist worksteal

sets: .venv/dev-installed
	$(BIN)/python -m launch.prepare
	$(BIN)/python -m nltk.downloader wordnet wordnet_ic

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run-installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/dev-installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/run-installed
