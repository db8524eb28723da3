PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
TOOLS := $(CURDIR)/.tools
DATA ?= ../shared/data
BASE ?= HEAD
LIBRARY := python/toporegimes/libtoporegimes.so
GO_SOURCES := go.mod go.sum $(wildcard capi/*.h) $(shell find capi density internal ph regimes systems -name '*.go' -o -name '*.s')
GO_PACKAGES := ./capi ./density ./internal/... ./ph ./regimes ./systems
ZIG := $(abspath $(BIN))/python -m ziglang cc
ZIG_WINDOWS := $(ZIG) -target x86_64-windows-gnu
ZIG_MACOS := $(ZIG) -target aarch64-macos
CROSS := $(CURDIR)/out/cross
COASTS := $(TOOLS)/cartopy
OLDEST := $(CURDIR)/out/oldest

.PHONY: demo test lint test-go test-python figures paper bench bench-workflow bench-shapes bench-go bench-guard calibrate fuzz wheel
.PHONY: portability portability-go portability-macos portability-windows portability-oldest

demo: $(LIBRARY)
	$(BIN)/toporegimes demo --out out/demo

test: lint test-go test-python

lint: $(VENV)/test $(TOOLS)/staticcheck
	@files=$$(gofmt -l $(filter %.go,$(GO_SOURCES))); test -z "$$files" || { echo "gofmt would change: $$files"; exit 1; }
	go vet $(GO_PACKAGES)
	$(TOOLS)/staticcheck $(GO_PACKAGES)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

test-go:
	go test $(GO_PACKAGES)
	go test -short -race $(GO_PACKAGES)
	go test -short -tags purego ./internal/vec ./density ./ph

test-python figures portability-oldest: export CARTOPY_DATA_DIR ?= $(COASTS)/share/cartopy

test-python: $(LIBRARY) $(VENV)/test $(COASTS)
	$(BIN)/pytest -n 2

figures: $(LIBRARY) $(VENV)/all $(COASTS)
	$(BIN)/python bench/figures.py $(DATA) docs/figures
	$(BIN)/python bench/pictures.py $(DATA)

paper: $(LIBRARY) $(VENV)/all
	$(BIN)/python bench/paper.py $(DATA)/jetlat out/paper

calibrate: $(LIBRARY) $(VENV)/peers
	$(BIN)/python bench/calibration.py

bench: $(LIBRARY) $(VENV)/peers
	$(BIN)/python bench/speed.py --shared $(DATA)/.. "$(CASES)"

bench-workflow: $(LIBRARY) $(VENV)/peers
	@status=0; for name in workflow fields phases commands interrupt; do $(BIN)/python bench/$$name.py || status=1; done; \
		$(BIN)/python bench/partitions.py && exit $$status

bench-shapes: $(LIBRARY)
	$(BIN)/python bench/shapes.py --base c9b38ae "$(CASES)"

bench-go:
	go test -run '^$$' -bench . ./ph ./density

bench-guard: $(TOOLS)/benchstat
	$(PYTHON) bench/guard.py $(BASE) $(TOOLS)/benchstat

fuzz: $(LIBRARY) $(VENV)/test
	go test ./ph -run '^$$' -fuzz FuzzPersistence -fuzztime 10m -fuzzminimizetime 2s
	go test ./ph -run '^$$' -fuzz FuzzBifiltration -fuzztime 10m -fuzzminimizetime 2s
	$(BIN)/pytest python/tests/test_properties.py --hypothesis-profile long

wheel: $(VENV)/wheel
	rm -rf build dist
	CC="$(ZIG) -target $$(uname -m)-linux-gnu.2.17" $(BIN)/python -m build --outdir build/dist
	PATH="$(CURDIR)/$(BIN):$$PATH" auditwheel repair --only-plat --plat manylinux2014_$$(uname -m) --wheel-dir dist build/dist/*.whl
	cp build/dist/*.tar.gz dist

portability: portability-go portability-macos portability-windows portability-oldest

portability-go:
	go test -tags purego $(GO_PACKAGES)
	GOAMD64=v3 go test $(GO_PACKAGES)
	GOARCH=arm64 go test -exec qemu-aarch64 $(filter-out ./capi,$(GO_PACKAGES))

# Go links a shared library against Apple's SDK. An archive needs none.
portability-macos: $(VENV)/wheel
	CGO_ENABLED=1 GOOS=darwin GOARCH=arm64 CC="$(ZIG_MACOS)" go build -buildmode=c-archive -ldflags=-w -o $(CROSS)/libtoporegimes.a ./capi
	$(ZIG_MACOS) -Icapi capi/testdata/example.c $(CROSS)/libtoporegimes.a -o $(CROSS)/example-macos

portability-windows: export WINEPREFIX := $(CROSS)/wine
portability-windows: export WINEDEBUG := -all
portability-windows: $(VENV)/wheel
	CGO_ENABLED=1 GOOS=windows GOARCH=amd64 CC="$(ZIG_WINDOWS)" go build -buildmode=c-shared -ldflags=-w -o $(CROSS)/toporegimes.dll ./capi
	$(ZIG_WINDOWS) -Icapi capi/testdata/example.c $(CROSS)/toporegimes.dll -o $(CROSS)/example.exe
	@if command -v wine && WINEDLLOVERRIDES=mscoree,mshtml= wine wineboot --init && \
		test -f $(WINEPREFIX)/drive_c/windows/system32/bcryptprimitives.dll; then wine $(CROSS)/example.exe; \
	else echo "example.exe was built but NOT RUN: Go needs a Wine that has bcryptprimitives.dll"; fi

# Every "name>=version" that the project declares is held at that version.
portability-oldest: $(LIBRARY)
	$(PYTHON) -m venv --clear $(OLDEST)
	sed -n '/^\[project\]/,$$p' pyproject.toml | grep -oE '[[:alnum:]_-]+>=[0-9.]+' | sed 's/>=/==/' > $(OLDEST)/pins.txt
	$(OLDEST)/bin/pip install --quiet --only-binary :all: --constraint $(OLDEST)/pins.txt '.[test]'
	PYTHONPATH=$(CURDIR)/python $(OLDEST)/bin/python -m pytest

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(LIBRARY): $(GO_SOURCES) setup.py pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/test $(VENV)/all: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$(@F)]'
	touch $@ $(LIBRARY)

$(VENV)/peers: bench/requirements.txt $(VENV)/test
	$(BIN)/pip install --quiet --requirement $<
	touch $@

$(VENV)/wheel: | $(BIN)/pip
	$(BIN)/pip install --quiet build auditwheel patchelf ziglang
	touch $@

$(TOOLS)/staticcheck:
	GOBIN=$(TOOLS) go install honnef.co/go/tools/cmd/staticcheck@v0.8.2

# Maps never download coastlines. Without these, the one test of them is skipped.
$(COASTS):
	@if command -v micromamba >/dev/null; then \
		micromamba create --yes --quiet --no-deps --prefix $@ --override-channels --channel conda-forge cartopy_offlinedata; \
	else echo "micromamba is not on PATH, so cartopy's coastlines were not installed"; fi

$(TOOLS)/benchstat:
	GOBIN=$(TOOLS) go install golang.org/x/perf/cmd/benchstat@v0.0.0-20260908200009-22c9c6c9d4da

include docs/docs.mk
