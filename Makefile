export CGO_ENABLED = 0

CLIENTS = acceptance/clients

.PHONY: build test golden

build:
	go build -trimpath -o bin/ ./cmd/abumi

test: $(CLIENTS)/node_modules/.package-lock.json
	go test -timeout 15m ./...
	go test -timeout 15m -tags clients ./$(CLIENTS)

# The real agent clients, at the versions that the lock file pins.
$(CLIENTS)/node_modules/.package-lock.json: $(CLIENTS)/package-lock.json
	npm ci --prefix $(CLIENTS) --no-audit --no-fund

# Rewrites snapshots, generated pages and the expected output of scripts.
golden:
	UPDATE_GOLDEN=1 go test ./internal/... ./acceptance
