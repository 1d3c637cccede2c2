export CGO_ENABLED = 0
export PATH := $(CURDIR)/.cache/node/bin:$(PATH)

# Each of these folders drives abumi with other makers' programs, at the versions that its lock file pins.
OUTSIDE = $(dir $(wildcard acceptance/*/package.json))
INSTALLED = $(OUTSIDE:%=%node_modules/.package-lock.json)

.PHONY: build test tools lint-console golden

build:
	go build -trimpath -o bin/ ./cmd/abumi

test: $(INSTALLED) | tools
	go test -timeout 20m -tags clients ./...

tools:
	.ci/tools

%/node_modules/.package-lock.json: %/package-lock.json | tools
	npm ci --prefix $* --no-audit --no-fund

lint-console: acceptance/console/node_modules/.package-lock.json
	npm run --prefix acceptance/console types
	npm run --prefix acceptance/console lint

# Rewrites snapshots, generated pages and the expected output of scripts.
golden:
	UPDATE_GOLDEN=1 go test ./internal/... ./acceptance ./acceptance/manual
