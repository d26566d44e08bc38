# `make run` and `make test` install what they need. docs/development.md explains the rest.

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
CACHE   ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/paddock-build
BIN     := build/bin

# One set of tags for every build, since each set has its own build cache.
TAGS    := remote,containers_image_openpgp,exclude_graphdriver_btrfs,desktop,production,webkit2_41
LDFLAGS := -s -w -X main.version=$(VERSION) -X main.committed=$(shell git log -1 --format=%ct 2>/dev/null)
FLAGS   := -tags $(TAGS) -ldflags '$(LDFLAGS)'
BUILD   := go build $(FLAGS)

LINT_VERSION := v2.15.0
LINT         := $(CACHE)/golangci-lint-$(LINT_VERSION)/golangci-lint
PURE         := ./app/cli ./app/service ./backend/... ./assets/...

# Optimising the two model SDKs takes minutes for each system, which a build that is only a check need not spend.
QUICK := '-gcflags=github.com/anthropics/...=-N -l' '-gcflags=github.com/openai/...=-N -l'

# The linter runs go vet, so the tests need not.
TEST := go test -vet=off -tags $(TAGS)
# A program built with -race would sleep for a second as it ends.
export GORACE := atexit_sleep_ms=0

export PADDOCK_TEST_CACHE := $(CACHE)
# Programs name no path of the computer that built them, and checkouts share one build cache.
export GOFLAGS += -trimpath

.PHONY: run build cli guest frontend desktop tray test lint cross unit contracts scenarios browser race newest-agents bench stress fuzz types clean deps-build deps-run deps-test
.NOTPARALLEL:

run: deps-run build
	@if [ "$$(uname)" != Linux ] || [ -n "$$DISPLAY$$WAYLAND_DISPLAY" ]; then $(BIN)/paddock-desktop; \
	else echo 'There is no display. Open this address in a browser; `$(BIN)/paddock quit` ends Paddock.'; $(BIN)/paddock ui; fi

build: frontend cli desktop

deps-build deps-run deps-test:
	@build/install-packages.sh $(@:deps-%=%)

# With a commit's id in the guest, each commit would rebuild and retest all that embeds it.
guest:
	CGO_ENABLED=0 GOOS=linux GOARCH=amd64 go build -buildvcs=false -ldflags '-s -w' -o assets/guest/paddock-guest-amd64 ./app/guest
	CGO_ENABLED=0 GOOS=linux GOARCH=arm64 go build -buildvcs=false -ldflags '-s -w' -o assets/guest/paddock-guest-arm64 ./app/guest
	gzip -nf assets/guest/paddock-guest-amd64 assets/guest/paddock-guest-arm64

cli: guest
	CGO_ENABLED=0 build/cli.sh $(BIN)/paddock $(FLAGS)

desktop: tray
	CGO_ENABLED=1 $(BUILD) -o $(BIN)/paddock-desktop .

tray: deps-build
	CGO_ENABLED=1 $(BUILD) -o $(BIN)/paddock-tray ./app/tray

frontend: frontend/dist/index.html

frontend/dist/index.html: frontend/node_modules/.package-lock.json $(shell find frontend -type f -not -path '*/node_modules/*' -not -path 'frontend/dist/*')
	cd frontend && npm run build

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci

test: deps-test build tests/browser/node_modules/.package-lock.json
	build/side-by-side.sh 'make scenarios' 'make browser' 'make contracts' 'nice make -k lint cross unit'

$(LINT):
	GOBIN=$(dir $(LINT)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

# The linter compiles every dependency. With the tests' flags, that is done once for both. What cgo writes names
# its checkout, and the linter opens those files, so each checkout gets its own build of the packages that use cgo.
OWN_CGO := $(foreach name,desktop tray,-gcflags=paddock/app/$(name)=-D=$(firstword $(shell pwd | cksum)))

# The window's rules look at one file at a time, so a file that has passed is checked again only when it or a package changes.
PASSED := --cache --cache-strategy content --cache-location $(CACHE)/passed-$(firstword $(shell pwd | cat - frontend/package-lock.json | cksum))

lint: $(LINT) frontend/node_modules/.package-lock.json tests/browser/node_modules/.package-lock.json
	GOFLAGS="$$GOFLAGS -race $(QUICK) $(OWN_CGO)" $(LINT) run --allow-parallel-runners --build-tags $(TAGS) ./...
	shellcheck build/*.sh .ci/run
	cd frontend && npm run lint -- $(PASSED).eslint && npm run formatted -- $(PASSED).prettier && npm run check
	cd tests/browser && npm run lint

cross:
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go build -tags $(TAGS) $(QUICK) $(PURE)
	CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go build -tags $(TAGS) $(QUICK) $(PURE) . ./app/tray

# These only compute, in one goroutine, where -race would watch nothing and take ten times as long.
SERIAL := paddock/backend/agent/policy paddock/backend/guest/vt

unit:
	CGO_ENABLED=0 $(TEST) $(SERIAL)
	$(TEST) -race $(QUICK) $(filter-out $(SERIAL),$(shell go list -e -tags $(TAGS) ./app/... ./assets/... ./backend/...))
	cd frontend && npm test

# A scenario often waits for its engine, so three at a time keep two cores busy.
# They only drive the built programs, so -race would slow them and watch nothing of Paddock's.
SCENARIOS := CGO_ENABLED=0 $(TEST) -count=1 -timeout 45m -parallel 3 ./tests/scenario

contracts:
	$(TEST) -race $(QUICK) -count=1 -p 1 -parallel 3 $$(go list -tags $(TAGS) ./tests/... | grep -Ev '/tests/(scenario|systems)$$')

scenarios:
	$(SCENARIOS)

# The scenarios, against a service and a command line that are built with -race. The next build replaces those programs.
race: deps-test build
	CGO_ENABLED=1 build/cli.sh $(BIN)/paddock $(FLAGS) -race $(QUICK)
	build/fail-on-race.sh env $(SCENARIOS) -timeout 120m -seeds 2

# The scenarios that run a real agent, against the newest release of each.
newest-agents: deps-test cli
	PADDOCK_TEST_AGENTS=newest $(SCENARIOS) -run 'ClaudeCode|EachAgent|AnAgentOnAServer|ATurnThatIsInterrupted|FoldersComeAndGo'

browser: tests/browser/node_modules/.package-lock.json
	CGO_ENABLED=0 go build -o $(BIN)/paddock-stage ./tests/browser/stage
	cd tests/browser && npm test

bench: deps-test frontend cli
	go run ./tests/bench

# LOAD is a percentage of the full size.
stress: deps-test cli
	go test -tags $(TAGS) -count=1 -timeout 60m -v ./tests/stress -load $(or $(LOAD),100)

# FUZZ picks targets by a pattern.
fuzz:
	build/fuzz.sh $(TAGS) $(or $(FUZZTIME),20s) '$(FUZZ)'

# After a change to the API.
types: frontend/node_modules/.package-lock.json
	CGO_ENABLED=0 go test -tags $(TAGS) ./backend/server -run OpenAPI -update
	cd frontend && npm run types

clean:
	rm -rf $(BIN) assets/guest/paddock-guest-* frontend/dist/index.html frontend/dist/assets

include build/package.mk build/systems.mk
