GOLANGCI_LINT := v2.15.0
BINARY := bin/tabrepl

.PHONY: build chrome demo test test-interop lint lint-go lint-js bench

build:
	CGO_ENABLED=0 go build -ldflags='-s -w' -o $(BINARY) ./cmd/tabrepl

chrome: build
	@scripts/ensure-chrome.sh $(BINARY)

demo: chrome
	go run ./examples/demo $(BINARY)

test: chrome
	go test ./...

# Against outside clients and widget libraries. Needs Node.
test-interop: chrome interop/node_modules
	go test -tags interop ./interop/...

lint: lint-go lint-js

lint-go: bin/golangci-lint-$(GOLANGCI_LINT)
	@test -z "$$(gofmt -l $$(git ls-files '*.go') | tee /dev/stderr)"
	go vet -tags interop ./...
	$< run

lint-js: node_modules
	npx biome ci
	npx tsc -p .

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
		go test ./bench -run '^$$' -bench '$(BENCH)' -benchtime 1x -timeout 60m -v
