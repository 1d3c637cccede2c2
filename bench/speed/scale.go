package speed

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"abumi/bench/measure"
	"abumi/internal/core/graph"
	"abumi/internal/core/tree"
)

// What the record has for each copy of the corpus, and how many copies the large project has.
const (
	elementsPerCopy = 200
	rulesPerCopy    = 50
	growth          = 10
)

// Scale returns the suite that shows how time and memory grow with the project and its record.
func Scale() *cobra.Command {
	cmd := &cobra.Command{Use: "scale [CORPUS...]", Short: "Time abumi check on a corpus, and on ten times the code, elements and rules"}
	var s suite
	s.bind(cmd, []subject{largest()}, s.scale)
	return cmd
}

func (s *suite) scale(ctx context.Context, sub subject, work string) error {
	roots := map[int]string{1: filepath.Join(work, "small"), growth: filepath.Join(work, "large")}
	for copies, root := range roots {
		if err := s.multiply(ctx, sub, root, copies); err != nil {
			return err
		}
	}
	for _, state := range []cacheState{cold, warm} {
		var cases []measure.Case
		for _, copies := range []int{1, growth} {
			name := fmt.Sprintf("%dx, %d elements, %d rules", copies, copies*elementsPerCopy, copies*rulesPerCopy)
			cases = append(cases, s.check(name, roots[copies], state))
		}
		results, err := measure.Run(ctx, s.runs, cases...)
		if err != nil {
			return err
		}
		fmt.Fprintln(s.out, measure.Table(fmt.Sprintf("%s, %s", sub.source, state), results))
	}
	return nil
}

// multiply makes root a project of so many copies of the corpus, with a record to match.
func (s *suite) multiply(ctx context.Context, sub subject, root string, copies int) error {
	elements, rules := map[string]any{}, map[string]any{}
	for i := range copies {
		part := fmt.Sprintf("part%d", i)
		if err := sub.copyTo(ctx, s.store, filepath.Join(root, part)); err != nil {
			return err
		}
		files, err := tree.Disk(filepath.Join(root, part)).Files()
		if err != nil {
			return err
		}
		globs := componentGlobs(files, elementsPerCopy-1)
		if len(globs) < elementsPerCopy-1 {
			return fmt.Errorf("abumi reads too few of its files to make %d elements", elementsPerCopy)
		}
		components := map[string]any{}
		for n, glob := range globs {
			components[fmt.Sprintf("c%d", n)] = map[string]any{"kind": "component", "code": []string{part + "/" + glob}}
		}
		elements[part] = map[string]any{"kind": "container", "code": []string{part + "/**"}, "elements": components}
		for n := range rulesPerCopy {
			rules[fmt.Sprintf("%s-rule%d", part, n)] = ruleFor("all."+part, n, len(globs))
		}
	}
	model := map[string]any{"all": map[string]any{"kind": "system", "elements": elements}}
	return cmp.Or(writeRecord(root, "model.yaml", "elements", model), writeRecord(root, "rules.yaml", "rules", rules))
}

// componentGlobs returns n globs: the folders with most source files, and single files if there are too few folders.
func componentGlobs(files []string, n int) []string {
	sources := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return graph.LanguageOf(file) == nil || strings.ContainsAny(file, "*?[{")
	})
	size := map[string]int{}
	for _, file := range sources {
		size[tree.Join(tree.Parent(file), "*")]++
	}
	folders := slices.SortedFunc(maps.Keys(size), func(a, b string) int { return cmp.Or(size[b]-size[a], cmp.Compare(a, b)) })
	globs := slices.Concat(folders, sources)
	return globs[:min(n, len(globs))]
}

// ruleFor returns a container's nth rule. The kinds take turns, and the components that they name are spread evenly.
func ruleFor(container string, n, components int) map[string]any {
	component := func(k int) string { return fmt.Sprintf("%s.c%d", container, (n*4+k*67)%components) }
	switch {
	case n == 0:
		return map[string]any{"acyclic": map[string]any{"within": container}}
	case n%3 == 0:
		return map[string]any{"layers": []string{component(0), component(1), component(2)}}
	case n%3 == 1:
		return map[string]any{"forbid": map[string]any{"from": component(0), "to": []string{component(1), component(2)}}}
	default:
		return map[string]any{"forbid": map[string]any{"from": container, "to": fmt.Sprintf("package:banned%d", n)}}
	}
}

func writeRecord(root, name, key string, value any) error {
	data, err := yaml.Marshal(map[string]any{key: value})
	if err != nil {
		return err
	}
	dir := filepath.Join(root, ".abumi")
	return cmp.Or(os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, name), data, 0o644))
}
