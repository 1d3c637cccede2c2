package verdicts

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"abumi/bench/corpus"
	"abumi/internal/core/conformance/baseline"
	"abumi/internal/core/graph"
)

func subjects() []subject { return []subject{kedro(), dependencyCruiser(), goArchLint()} }

// pick returns a random file whose path matches.
func pick(random *rand.Rand, files []*graph.File, pattern string) string {
	matches := regexp.MustCompile(pattern)
	files = slices.DeleteFunc(slices.Clone(files), func(f *graph.File) bool { return !matches.MatchString(f.Path) })
	return files[random.IntN(len(files))].Path
}

// kedro is compared contract by contract, so each round plants one import.
func kedro() subject {
	return subject{
		name: "kedro", commit: "d58a0b140250ced1917f2c54888b594995594be0", paths: []string{"kedro", "pyproject.toml"},
		peer: "import-linter", tool: corpus.PythonTool("import-linter", "2.18"), rounds: 40, perRound: 1,
		word: func(k baseline.Key) string { return k.Rule },
		plant: func(random *rand.Rand, files []*graph.File) (string, string) {
			const modules = `^kedro/[a-z_/]+\.py$`
			target := strings.TrimSuffix(strings.TrimSuffix(pick(random, files, modules), ".py"), "/__init__")
			return pick(random, files, modules), "\nimport " + strings.ReplaceAll(target, "/", ".") + "\n"
		},
		judge: func(ctx context.Context, dir, tool string) (verdicts, error) {
			out, err := corpus.Run(ctx, dir, []string{"PYTHONPATH=.", "COLUMNS=200"}, filepath.Join(tool, "lint-imports"), "--no-cache")
			results := regexp.MustCompile(`(?m) (KEPT|BROKEN)( \(.*\))?$`).FindAllSubmatch(out, -1)
			if results == nil {
				return nil, fmt.Errorf("import-linter judged no contract: %s: %w", out, err)
			}
			broken := verdicts{}
			for i, result := range results {
				if string(result[1]) == "BROKEN" {
					broken[fmt.Sprintf("contract-%d", i+1)] = true
				}
			}
			return broken, nil
		},
	}
}

// dependencyCruiser is compared import by import, and for cycles by whether there is one: it lists only some of their imports.
func dependencyCruiser() subject {
	folders := []string{"src", "bin", "test", "configs", "types", "tools"}
	word := func(k baseline.Key) string {
		if k.Rule == "no-circular" {
			return k.Rule
		}
		return k.Rule + " " + k.Where + " " + strings.TrimPrefix(k.Subject, "node:")
	}
	return subject{
		name: "dependency-cruiser", commit: "7c4adad62d0b370c3d9cba0f52be06d9380f0da6", paths: append([]string{"package.json", ".dependency-cruiser.mjs"}, folders...),
		peer: "dependency-cruiser", tool: corpus.NodeTool("dependency-cruiser", "17.3.9", "typescript@5.9.3"), rounds: 1, perRound: 300, word: word,
		// The repository is the tool, so the two depend on the same packages.
		prepare: func(dir, tool string) error { return os.Symlink(tool, filepath.Join(dir, "node_modules")) },
		plant: func(random *rand.Rand, files []*graph.File) (string, string) {
			file := pick(random, files, `^(src|bin|tools)/.*\.mjs$`)
			target, _ := filepath.Rel(path.Dir(file), pick(random, files, `\.m[jt]s$`))
			specs := []string{"node:fs", "node:punycode", strings.Repeat("../", strings.Count(file, "/")) + "package.json"}
			if i := random.IntN(20); i < len(specs) {
				return file, fmt.Sprintf("\nimport %q;\n", specs[i])
			}
			return file, fmt.Sprintf("\nimport %q;\n", "./"+filepath.ToSlash(target))
		},
		judge: func(ctx context.Context, dir, tool string) (verdicts, error) {
			argv := []string{filepath.Join(tool, ".bin", "depcruise"), "--no-cache", "--progress", "none", "--output-type", "json"}
			out, err := corpus.Run(ctx, dir, nil, append(argv, folders...)...)
			var result struct {
				Summary struct {
					Violations []struct {
						From, To string
						Rule     struct{ Name string }
					}
				}
			}
			if decoding := json.Unmarshal(out, &result); decoding != nil {
				return nil, errors.Join(err, decoding)
			}
			// It cannot tell a package that is not installed from the project's own code.
			missing := map[string]bool{}
			for _, v := range result.Summary.Violations {
				missing[v.To] = missing[v.To] || v.Rule.Name == "not-to-unresolvable" && !strings.HasPrefix(v.To, ".")
			}
			broken := verdicts{}
			for _, v := range result.Summary.Violations {
				if !missing[v.To] {
					broken[word(baseline.Key{Rule: v.Rule.Name, Where: v.From, Subject: v.To})] = true
				}
			}
			return broken, nil
		},
	}
}

// goArchLint is compared import by import.
func goArchLint() subject {
	const module = "github.com/fe3dback/go-arch-lint"
	word := func(k baseline.Key) string {
		return k.Rule + " " + k.Where + " " + strings.TrimPrefix(k.Subject, module+"/")
	}
	return subject{
		name: "go-arch-lint", commit: "64e5439aac26b218337be5692e49ce7087683d59", paths: []string{"internal", "go.mod", ".go-arch-lint.yml"},
		peer: "go-arch-lint", tool: corpus.GoTool(module, "v1.13.0"), rounds: 1, perRound: 300, word: word,
		// Its deep scan follows values, not imports, and needs code that compiles.
		prepare: func(dir, _ string) error {
			file := filepath.Join(dir, ".go-arch-lint.yml")
			settings, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			return os.WriteFile(file, bytes.Replace(settings, []byte("allow:\n"), []byte("allow:\n  deepScan: false\n"), 1), 0o644)
		},
		plant: func(random *rand.Rand, files []*graph.File) (string, string) {
			from := pick(random, files, `\.go$`)
			targets := []string{"os", "github.com/spf13/cobra", "golang.org/x/sync/errgroup", "oss.terrastruct.com/d2/d2lib", "github.com/fe3dback/go-yaml"}
			target := targets[random.IntN(len(targets))]
			if to := path.Dir(pick(random, files, `\.go$`)); random.IntN(3) > 0 && to != path.Dir(from) {
				target = module + "/" + to
			}
			return fmt.Sprintf("%s/planted%d.go", path.Dir(from), random.Uint32()), fmt.Sprintf("package planted\n\nimport _ %q\n", target)
		},
		judge: func(ctx context.Context, dir, tool string) (verdicts, error) {
			out, err := corpus.Run(ctx, dir, nil, filepath.Join(tool, "go-arch-lint"), "check", "--json", "--max-warnings", "10000")
			var result struct {
				Payload struct {
					ModuleName       string
					ArchWarningsDeps []struct{ ComponentName, FileRelativePath, ResolvedImportName string }
				}
			}
			if decoding := json.Unmarshal(out, &result); decoding != nil || result.Payload.ModuleName != module {
				return nil, fmt.Errorf("go-arch-lint judged nothing: %s: %w", out, errors.Join(err, decoding))
			}
			broken := verdicts{}
			for _, w := range result.Payload.ArchWarningsDeps {
				broken[word(baseline.Key{Rule: w.ComponentName, Where: strings.TrimPrefix(w.FileRelativePath, "/"), Subject: w.ResolvedImportName})] = true
			}
			return broken, nil
		},
	}
}
