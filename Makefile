PYTHON ?= python3

.PHONY: demo test lint notebooks

demo: .venv-demo/installed
	.venv-demo/bin/mlner predict examples/posts.txt --format text

test: .venv/installed
	.venv/bin/pytest --numprocesses 2 --dist loadfile

lint: .venv/installed
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

notebooks: .venv/installed
	.venv/bin/python notebooks/renew.py

.venv-demo/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv-demo
	.venv-demo/bin/pip install --quiet --disable-pip-version-check --constraint requirements.txt --editable .
	touch $@

.venv/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --disable-pip-version-check --requirement requirements.txt --editable ".[dev]"
	touch $@
