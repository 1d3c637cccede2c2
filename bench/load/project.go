package load

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"abumi/bench/corpus"
)

// The project has a container for each area, and in each a component for each part: 200 in all.
const (
	areas = "billing orders catalog search shipping returns accounts sessions pricing inventory " +
		"reviews coupons payments fraud reports mail media tax loyalty support"
	parts = "api store cache events jobs export import rules audit client"
	verbs = "retry paginate validate migrate batch throttle encrypt rename split deduplicate trace localise compress archive reconcile"
	nouns = "timeouts webhooks invoices tokens refunds indexes queues locks currencies uploads templates quotas cursors schedules receipts snapshots"
)

func pick(words string) string {
	all := strings.Fields(words)
	return all[rand.IntN(len(all))]
}

// place is a component.
type place struct{ area, part string }

func anyPlace() place { return place{pick(areas), pick(parts)} }

func (p place) element() string      { return "shop." + p.area + "." + p.part }
func (p place) file(n string) string { return p.area + "/" + p.part + "/" + n + ".go" }

func (p place) task() string {
	return fmt.Sprintf("%s the %s of the %s %s", pick(verbs), pick(nouns), p.area, p.part)
}

func (p place) lesson() string {
	return fmt.Sprintf("We had to %s before we could %s the %s, since more than %d %s made it fail.", p.task(), pick(verbs), pick(nouns), rand.IntN(10_000), pick(nouns))
}

func writeProject(ctx context.Context, root string) error {
	var model, rules strings.Builder
	files := map[string]string{"go.mod": "module example.com/shop\n", ".abumi/config.yaml": "project: shop\n"}
	for area := range strings.FieldsSeq(areas) {
		fmt.Fprintf(&model, "      %[1]s:\n        kind: container\n        code: [%[1]s/**]\n        elements:\n", area)
		fmt.Fprintf(&rules, "  %[1]s-layers:\n    layers: [shop.%[1]s.api, shop.%[1]s.cache, shop.%[1]s.store]\n", area)
		for part := range strings.FieldsSeq(parts) {
			fmt.Fprintf(&model, "          %[2]s: {kind: component, description: The %[2]s of %[1]s, code: [%[1]s/%[2]s/**]}\n", area, part)
			for noun := range strings.FieldsSeq(nouns) {
				files[place{area, part}.file(noun)] = fmt.Sprintf("package %ss\n\n// It keeps the %s of %s.\nvar %s int\n", part, noun, area, noun)
			}
		}
	}
	files[".abumi/model.yaml"] = "elements:\n  shop:\n    kind: system\n    elements:\n" + model.String()
	files[".abumi/rules.yaml"] = "rules:\n" + rules.String()
	for name, content := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	git := []string{"git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "commit.gpgSign=false", "-c", "maintenance.auto=false"}
	for _, args := range [][]string{{"init", "--quiet", "--initial-branch=main"}, {"add", "--all"}, {"commit", "--quiet", "--message", "Start"}} {
		if _, err := corpus.Run(ctx, root, nil, append(git, args...)...); err != nil {
			return err
		}
	}
	return nil
}
