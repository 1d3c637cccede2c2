package speed

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"abumi/bench/corpus"
	"abumi/bench/measure"
	"abumi/internal/base/diag"
	"abumi/internal/core/model"
	"abumi/internal/core/rule"
	"abumi/internal/core/tree"
)

func TestVerdictIsAgainstTheFastestPeer(t *testing.T) {
	results := []measure.Result{
		{Name: "abumi", Wall: time.Second, Memory: 2e6},
		{Name: "slow", Wall: 9 * time.Second, Memory: 9e6},
		{Name: "quick", Wall: 3 * time.Second, Memory: 3e6},
	}
	for state, outcome := range map[cacheState]string{cold: "is met.", warm: "is missed."} {
		if got := verdict(results, state); !strings.Contains(got, "quick: abumi is 3.0x") || !strings.HasSuffix(got, outcome) {
			t.Errorf("%s: %s", state, got)
		}
	}
	results[0].Memory = 4e6
	if got := verdict(results, cold); !strings.HasSuffix(got, "is missed.") {
		t.Errorf("in more memory: %s", got)
	}
}

func TestScaledRecordIsValidAndOfTheStatedSize(t *testing.T) {
	cmd := new(cobra.Command)
	s := suite{store: corpus.Flag(cmd)}
	if err := cmd.Flags().Set("dir", t.TempDir()); err != nil {
		t.Fatal(err)
	}
	sub := subject{source: corpus.Package{Name: "flat", Install: func(_ context.Context, dir string) error {
		for i := range elementsPerCopy {
			if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("f%d.ts", i)), nil, 0o644); err != nil {
				return err
			}
		}
		return nil
	}}}
	root := t.TempDir()
	if err := s.multiply(t.Context(), sub, root, 2); err != nil {
		t.Fatal(err)
	}
	var mistakes diag.List
	m := model.Load(tree.Disk(root), &mistakes)
	rules := rule.Load(tree.Disk(root), m, &mistakes)
	if err := mistakes.Err(); err != nil {
		t.Fatal(err)
	}
	if elements := len(m.Elements()); elements != 2*elementsPerCopy+1 || len(rules) != 2*rulesPerCopy {
		t.Errorf("%d elements and %d rules", elements, len(rules))
	}
}
