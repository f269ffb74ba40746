PYTHON ?= python3
BIN := .venv/bin
READY := .venv/installed

.PHONY: demo test boot-test lint install pins

demo: $(READY)
	$(BIN)/hoststand demo

# A worker more than a small machine has cores, since tests with real processes mostly wait.
test: $(READY)
	$(BIN)/pytest -n 3 --dist loadfile --no-loadscope-reorder

# Needs root, and the packages in .ci/run. Takes SUITE=trixie, ARCH=arm64 and SPARE=1.
boot-test: $(READY)
	$(BIN)/pytest tests/boot/first_night.py --exitfirst --verbose --capture=no --tb=short \
		$(if $(SPARE),,-m 'not spare')

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# On Raspberry Pi OS, with sudo. The system's packages are in reach for the sake of lgpio.
install:
	$(if $(filter --dry-run --root --root=%,$(OPTIONS)),$(error This would still stop and upgrade \
		hoststand. Give --dry-run or --root to `hoststand install` itself))
	-systemctl stop hoststand.target 2>/dev/null
	$(PYTHON) -m venv --system-site-packages /opt/hoststand
	/opt/hoststand/bin/pip install --constraint constraints.txt .
	/opt/hoststand/bin/hoststand install $(OPTIONS)

# Needs uv. Resolves for every platform and every supported Python.
pins:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file constraints.txt

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q appliance broker cloudlink group kiosk pager provisioning
	touch $@
