package console

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"

	"abumi/bench/seed"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/loop/work"
	"abumi/internal/domain/project"
)

const (
	perContainer = 50
	decisions    = 200
)

func folder(i int) string  { return fmt.Sprintf("service%02d/part%02d", i/perContainer, i%perContainer) }
func element(i int) string { return "large." + strings.ReplaceAll(folder(i), "/", ".") }

// sentence returns words that depend on the number alone.
func sentence(number, length int) string {
	words := strings.Fields(`cache retry order invoice token queue index lock schema header timeout batch cursor shard replica worker
		rounds drops keeps reads writes skips holds limits before after during unless every stale empty nightly slow large signed 請求 在庫 注文`)
	random, chosen := rand.New(rand.NewPCG(uint64(number), 1)), make([]string, length)
	for i := range chosen {
		chosen[i] = words[random.IntN(len(words))]
	}
	return strings.Join(chosen, " ")
}

// seed adds what a kept folder lacks.
func (s suite) seed(ctx context.Context, at seed.Site) error {
	if _, err := os.Stat(at.Root); err != nil {
		if err := s.writeProject(ctx, at.Root); err != nil {
			return err
		}
	}
	return at.With(func(p *project.Project) error {
		return errors.Join(
			seed.Memories(ctx, p, s.memories, func(i int) memory.Draft { return seed.Fact(i, element(i%s.elements), sentence(i, 30)+".") }),
			seed.Sessions(ctx, p, s.sessions, func(i int) work.Intent {
				return work.Intent{Task: sentence(i, 10), Elements: []string{element(i * 3 % s.elements), element(i * 7 % s.elements)}}
			}),
		)
	})
}

func (s suite) writeProject(ctx context.Context, root string) error {
	files := map[string]string{"go.mod": "module example.com/large\n", ".abumi/config.yaml": "project: large\n"}
	model, rules := []byte("elements:\n  large:\n    elements:\n"), []byte("rules:\n")
	for i := range s.elements {
		container, part, _ := strings.Cut(folder(i), "/")
		if i%perContainer == 0 {
			model = fmt.Appendf(model, "      %s:\n        code: [%[1]s/**]\n        elements:\n", container)
			rules = fmt.Appendf(rules, "  %s-is-closed:\n    forbid: {from: %s, to: large.%[1]s}\n", container, element((i*2+perContainer)%s.elements))
		}
		model = fmt.Appendf(model, "          %s: {code: [%s/**]}\n", part, folder(i))
		files[folder(i)+"/part.go"] = "package " + part + "\n"
		if i > 0 {
			files[folder(i)+"/part.go"] += fmt.Sprintf("\nimport _ \"example.com/large/%s\"\nimport _ \"example.com/large/%s\"\n", folder(i-1), folder(i/2))
		}
	}
	for i := 1; i <= decisions; i++ {
		path, text := seed.Decision(i, sentence(i, 5), sentence(-i, 200))
		files[path] = text
	}
	files[".abumi/model.yaml"], files[".abumi/rules.yaml"] = string(model), string(rules)
	return errors.Join(seed.Write(root, files), seed.Repository(ctx, root))
}
