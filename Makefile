PYTHON ?= python3
VENV ?= .venv
PORT ?= 8080
PIP = $(VENV)/bin/python -m pip --quiet --disable-pip-version-check
NODE_TOOLS = .ci/node_modules/.package-lock.json
# The camera adapter is tested against the real library, whose own dependencies need a Pi.
PICAMERA = --no-deps picamera2==0.3.38 videodev2
ARM_TESTS ?= $(addprefix tests/,rules store cards dice drawing hands teaching tracking)
ARM_STILLS ?= 6
# Two more than the cores, since many tests wait on a browser or a clock.
WORKERS ?= $(shell expr `getconf _NPROCESSORS_ONLN` + 2)

.PHONY: demo install test lint test-debian deck installer-test emulate test-arm

demo: install
	$(VENV)/bin/companion demo --port $(PORT)

install: $(VENV)/.installed

test: $(VENV)/.test-tools $(if $(shell command -v npm),$(NODE_TOOLS))
	$(VENV)/bin/python -m pytest -q -n $(WORKERS) --dist loadfile --no-loadscope-reorder

lint: $(VENV)/.lint-tools $(NODE_TOOLS)
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports --no-logo
	npm --prefix .ci run --silent lint

# On Debian's own Python, numpy, OpenCV and Flask, as a Pi runs it. .ci/run installs those packages.
test-debian: .venv-debian/.installed $(NODE_TOOLS)
	.venv-debian/bin/python -m pytest -q -n $(WORKERS) --dist loadfile --no-loadscope-reorder

deck: install
	$(VENV)/bin/python -m devtools.art

installer-test:
	.ci/emulation/installer.sh bookworm
	.ci/emulation/installer.sh trixie

emulate:
	.ci/emulation/guest.sh

test-arm:
	.ci/emulation/arm.sh -m pytest -q $(ARM_TESTS)
	.ci/emulation/arm.sh -c 'from companion.bench import stills; print(*stills.report($(ARM_STILLS), 0, baseline=False), sep="\n")'

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(PIP) install --editable .
	touch $@

$(VENV)/.test-tools: $(VENV)/.installed
	$(PIP) install --editable '.[test]'
	$(PIP) install $(PICAMERA)
	touch $@

$(VENV)/.lint-tools: $(VENV)/.installed
	$(PIP) install --editable '.[lint]'
	touch $@

.venv-debian/.installed: VENV = .venv-debian
.venv-debian/.installed: pyproject.toml
	/usr/bin/python3 -m venv --system-site-packages $(VENV)
	$(PIP) install 'chardet>=7.7' 'filelock>=4.7' 'gpiozero>=2' ifaddr platformdirs python-calamine segno tomli-w
	$(PIP) install cv2-enumerate-cameras pi-heif tomlkit
	$(PIP) install ai-edge-litert $$(/usr/bin/python3 systemd/requirements.py pyproject.toml | grep ^numpy)
	$(PIP) install playwright pytest pytest-xdist
	$(PIP) install $(PICAMERA)
	$(PIP) install --no-deps --editable .
	touch $@

$(NODE_TOOLS): .ci/package-lock.json
	npm --prefix .ci ci --silent
