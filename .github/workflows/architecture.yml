# In another repository, write OWNER/abumi/actions/NAME@COMMIT in place of ./actions/NAME.
name: Architecture

on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: ./actions/conformance-check
        with:
          no-new-waivers: true

  record:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    concurrency: architecture-record
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
      - uses: ./actions/auto-cr
      - uses: ./actions/generate-context
        with:
          mode: commit
