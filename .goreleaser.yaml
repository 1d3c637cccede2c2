# goreleaser release --snapshot --clean builds all of this into dist/, and publishes nothing.
version: 2
project_name: abumi

before:
  hooks:
    - .ci/extras

builds:
  - main: ./cmd/abumi
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X abumi/internal/base/version.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - SECURITY.md
      - docs
      - schemas
      - {src: .cache/extras/completions, dst: completions}
      - {src: .cache/extras/THIRD-PARTY-LICENSES, dst: ., strip_parent: true}

nfpms:
  - formats: [deb, rpm]
    description: Keeps coding agents on a team's architecture
    maintainer: The abumi maintainers
    license: Apache-2.0
    section: devel
    dependencies: [git]
    contents:
      - {src: LICENSE, dst: /usr/share/doc/abumi/copyright}
      - {src: .cache/extras/THIRD-PARTY-LICENSES, dst: /usr/share/doc/abumi/THIRD-PARTY-LICENSES}
      - {src: README.md, dst: /usr/share/doc/abumi/README.md}
      - {src: docs, dst: /usr/share/doc/abumi/docs, type: tree}
      - {src: schemas, dst: /usr/share/doc/abumi/schemas, type: tree}
      - {src: .cache/extras/completions/abumi.bash, dst: /usr/share/bash-completion/completions/abumi}
      - {src: .cache/extras/completions/abumi.fish, dst: /usr/share/fish/vendor_completions.d/abumi.fish}
      - {src: .cache/extras/completions/abumi.zsh, dst: /usr/share/zsh/vendor-completions/_abumi, packager: deb}
      - {src: .cache/extras/completions/abumi.zsh, dst: /usr/share/zsh/site-functions/_abumi, packager: rpm}

checksum:
  name_template: checksums.txt

changelog:
  disable: true
