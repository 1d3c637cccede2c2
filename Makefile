export CGO_ENABLED = 0

.PHONY: build test golden

build:
	go build -trimpath -o bin/ ./cmd/abumi

test:
	go test -timeout 25m ./...

# Rewrites snapshots, generated pages and the expected output of scripts.
golden:
	UPDATE_GOLDEN=1 go test ./internal/... ./acceptance
