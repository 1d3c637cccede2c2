package shell

import (
	"slices"
	"strings"

	"abumi/internal/base/text"
)

// harmless reports whether a call leaves a project's source as it is. Tests and
// builds count: they run long, and what changes meanwhile is somebody else's doing.
func harmless(c Call) bool {
	first := append(c.Operands("-C", "-c", "-m"), "")[0]
	rewrites := c.Has(0, "fix") || c.Has(0, "write") || slices.Contains(c.Args, "-w") || slices.Contains(c.Args, "-fix")
	switch c.Program {
	case "git":
		return first == "stash" && slices.ContainsFunc(c.Args, func(arg string) bool { return text.Among(arg, "list show") }) ||
			text.Among(first, "status diff log show blame grep branch tag add commit push fetch remote config ls-files ls-tree rev-parse rev-list describe shortlog reflog cat-file")
	case "go":
		return text.Among(first, "build test vet list doc env version")
	case "cargo", "dotnet":
		return text.Among(first, "build test check clippy tree doc bench") && !rewrites
	case "npm", "pnpm", "yarn", "bun":
		if first == "run" {
			first = append(c.Operands(), "", "")[1]
		}
		return !rewrites && text.Among(first, "test t build typecheck ls list view outdated")
	case "make", "mvn", "mvnw", "gradle", "gradlew":
		return len(c.Operands()) == 1 && text.Among(first, "test check verify build vet")
	case "python", "python3":
		return len(c.Args) > 1 && c.Args[0] == "-m" && text.Among(c.Args[1], "pytest unittest mypy")
	case "find":
		return !slices.ContainsFunc(c.Args, func(arg string) bool { return text.Among(arg, "-exec -execdir -ok -delete -fprint") })
	case "sort":
		return !c.Has('o', "output")
	case "awk":
		return !slices.ContainsFunc(c.Args, func(arg string) bool { return strings.Contains(arg, ">") || arg == "inplace" })
	case "eslint", "golangci-lint", "gofmt":
		return !rewrites && first != "fmt"
	case "ruff":
		return first == "check" && !rewrites
	case "curl":
		return !c.Has('o', "output") && !c.Has('O', "remote-name")
	case "abumi":
		return text.Among(first, "check graph context plan impact why drift recall remember call doctor version")
	}
	return text.Among(c.Program, `: [ test true false exit set unset export read wait sleep pwd ls tree stat file du df wc head tail less more nl
		grep egrep fgrep rg ag cut tr uniq comm diff cmp jq which type whoami id uname hostname date printenv ps pgrep kill
		basename dirname realpath readlink seq mkdir rmdir chmod md5sum sha256sum pytest jest vitest mypy pyright tsc`)
}
