# Each target installs what it needs into .venv first.
PYTHON ?= python3
BIN := .venv/bin
ARGS ?=

.PHONY: run test lint bench pictures browser

run: .venv/.app
	$(BIN)/dynamics-lab $(ARGS)

test: .venv/.dev node_modules/.ready browser
	npm test --silent
	PYTHONDONTWRITEBYTECODE= OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist worksteal $(ARGS)

lint: .venv/.dev node_modules/.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npm run --silent check

bench: .venv/.dev browser
	$(BIN)/python -m benchmarks $(ARGS)

pictures: .venv/.dev browser
	$(BIN)/python -m tools.pictures

.venv/.app: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Dynamics Lab needs Python 3.11 or later: make PYTHON=python3.12 run")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.dev: .venv/.app requirements-dev.txt
	$(BIN)/pip install --quiet -r requirements-dev.txt
	touch $@

node_modules/.ready: package.json
	@command -v npm >/dev/null || tools/system-packages.sh npm
	npm install --no-package-lock --no-audit --no-fund
	touch $@

browser: .venv/.dev
	@command -v nginx >/dev/null || test -x /usr/sbin/nginx || tools/system-packages.sh nginx-light || true
	@command -v chromium-headless-shell >/dev/null || tools/system-packages.sh chromium-headless-shell fonts-noto-cjk || true
	@command -v chromium-headless-shell >/dev/null || command -v chromium >/dev/null || { tools/system-packages.sh chromium fonts-noto-cjk && chromium --version; } \
		|| $(BIN)/playwright install chromium
	@command -v octave-cli >/dev/null || tools/system-packages.sh octave || true
	@command -v firefox-esr >/dev/null || command -v firefox >/dev/null || tools/system-packages.sh firefox-esr || true
	@command -v geckodriver >/dev/null || test -d .venv/gecko || micromamba create -qy -p $(CURDIR)/.venv/gecko -c conda-forge geckodriver \
		|| echo "Firefox will not be tested: it needs geckodriver, or micromamba to fetch that"
	@command -v WebKitWebDriver >/dev/null && command -v Xvfb >/dev/null || tools/system-packages.sh webkit2gtk-driver xvfb || true
