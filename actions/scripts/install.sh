#!/usr/bin/env bash
# install.sh DIR builds abumi into DIR from the source around this script, unless one is on PATH.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

if command -v abumi >/dev/null; then
  exit 0
fi
command -v go >/dev/null || fail "neither abumi nor go is on PATH: install one of them before this step (Go 1.21 or later)"

# The job's own Go settings are for its project, and may be for another system or an older toolchain.
unset GOOS GOARCH
GOTOOLCHAIN=auto GOWORK=off go -C "$(dirname "$0")/../.." build -mod=readonly -buildvcs=false -o "$1/" ./cmd/abumi
printf '%s\n' "$1" >>"${GITHUB_PATH:-/dev/null}"
