GOLANGCI_LINT := v2.15.0
BINARY := bin/tabrepl
export CGO_ENABLED := 0
export RAPID_SEED ?= 1

.PHONY: build chrome demo test test-interop lint lint-go lint-js lint-py bench dist soak cross race

build:
	go build -ldflags='-s -w' -o $(BINARY) ./cmd/tabrepl

chrome: build
	@scripts/ensure-chrome.sh $(BINARY)

demo: chrome
	go run ./examples/demo $(BINARY)

# Uncached, as Go cannot see that the tests depend on the binary. One package at a time, as those
# that drive Chromium would only share the cores.
test: chrome
	go test -count 1 -p 1 ./...

# Against outside clients and widget libraries. Needs Node.
test-interop: chrome interop/node_modules
	PYTHON=$$(scripts/ensure-jupyter.sh) go test -count 1 -p 1 -tags interop ./interop/...

lint: lint-go lint-js lint-py

lint-go: bin/golangci-lint-$(GOLANGCI_LINT)
	@test -z "$$(gofmt -l $$(git ls-files '*.go') | tee /dev/stderr)"
	go vet -tags interop ./...
	$< run

lint-js: node_modules
	npx biome ci
	npx tsc -p .

lint-py:
	$$(scripts/ensure-jupyter.sh) -m pyflakes $$(git ls-files '*.py')

bin/golangci-lint-%:
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$*
	mv bin/golangci-lint $@

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	@touch $@

%/node_modules: %/package-lock.json
	cd $* && npm ci --no-audit --no-fund
	@touch $@

# BENCH picks benchmarks by name; PAGES is a folder of saved .html pages to add. Needs Node.
BENCH ?= .
bench: chrome bench/node_modules
	TABREPL_TEST_BINARY=$(CURDIR)/$(BINARY) BENCH_PAGES=$(abspath $(PAGES)) \
		go test ./bench -run '^$$' -bench '$(value BENCH)' -benchtime 1x -timeout 60m -v

# The full fault soak; "make test" runs a short one.
soak: chrome
	go test ./e2e -run Soak -v -timeout 60m -soak.cells 10000

VERSION ?= 0.0.0+$(shell git rev-parse --short HEAD)
PLATFORMS ?= $(foreach os,linux darwin windows,$(os)/amd64 $(os)/arm64)

# Needs zip and dpkg-deb.
dist:
	scripts/dist.sh $(VERSION) $(PLATFORMS)

cross:
	for platform in $(PLATFORMS); do \
		GOOS=$${platform%/*} GOARCH=$${platform#*/} go vet ./... || exit; \
	done

# The binary under test is built with the detector too, and its processes report to files.
race: export CGO_ENABLED := 1
race: chrome
	rm -f bin/race-report.*
	go build -race -o bin/tabrepl-race ./cmd/tabrepl
	go test -race ./protocol/... ./kernel/supervisor/...
	GORACE='log_path=$(CURDIR)/bin/race-report atexit_sleep_ms=0' TABREPL_TEST_BINARY=$(CURDIR)/bin/tabrepl-race \
		go test -count 1 ./e2e -run 'Soak|MainJob|ControlNeverQueues' -soak.cells 200
	@! cat bin/race-report.* 2>/dev/null
