PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
TOOLS := $(CURDIR)/.tools
DATA ?= ../shared/data
BASE ?= HEAD
LIBRARY := python/toporegimes/libtoporegimes.so
GO_SOURCES := go.mod go.sum capi/toporegimes.h $(shell find capi density internal ph regimes systems -name '*.go' -o -name '*.s')
GO_PACKAGES := ./capi ./density ./internal/... ./ph ./regimes ./systems

.PHONY: demo test lint test-go test-python paper bench bench-workflow bench-go bench-guard calibrate fuzz wheel portability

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

test-python: $(LIBRARY) $(VENV)/test
	$(BIN)/pytest -n 2

paper: $(LIBRARY) $(VENV)/all
	$(BIN)/python bench/paper.py $(DATA)/jetlat out/paper

calibrate: $(LIBRARY)
	$(BIN)/python bench/calibration.py

bench: $(LIBRARY) $(VENV)/peers
	$(BIN)/python bench/speed.py --shared $(DATA)/.. "$(CASES)"

bench-workflow: $(LIBRARY) $(VENV)/all
	$(BIN)/python bench/workflow.py
	$(BIN)/python bench/workflow.py --large
	$(BIN)/python bench/interrupt.py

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
	CC="$(CURDIR)/$(BIN)/python -m ziglang cc -target $$(uname -m)-linux-gnu.2.17" $(BIN)/python -m build --outdir build/dist
	PATH="$(CURDIR)/$(BIN):$$PATH" auditwheel repair --only-plat --plat manylinux2014_$$(uname -m) --wheel-dir dist build/dist/*.whl
	cp build/dist/*.tar.gz dist

portability:
	go test -tags purego $(GO_PACKAGES)
	GOAMD64=v3 go test $(GO_PACKAGES)
	GOARCH=arm64 go test -exec qemu-aarch64 $(filter-out ./capi,$(GO_PACKAGES))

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

$(TOOLS)/benchstat:
	GOBIN=$(TOOLS) go install golang.org/x/perf/cmd/benchstat@v0.0.0-20260908200009-22c9c6c9d4da
