name: CI

on:
  pull_request:
  merge_group:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

env:
  GO: "1.26" # its latest patch is what is tested, scanned and released

jobs:
  test:
    runs-on: ubuntu-24.04 # has PostgreSQL, Chromium, jq and ShellCheck
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: ${{ env.GO }}
          check-latest: true
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Let Codex start its sandbox, which needs user namespaces
        run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  vulnerabilities:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: ${{ env.GO }}
          check-latest: true
      - run: go run golang.org/x/vuln/cmd/govulncheck@latest ./cmd/abumi

  release:
    if: github.ref_type == 'tag'
    needs: [test, vulnerabilities]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v6
        with:
          go-version: ${{ env.GO }}
          check-latest: true
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: "~> v2"
          args: release --clean
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
