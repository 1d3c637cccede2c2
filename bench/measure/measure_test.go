package measure_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"abumi/bench/measure"
)

func TestCasesTakeTurns(t *testing.T) {
	var order []string
	idle := func(name string) measure.Case {
		return measure.Case{Name: name, Argv: []string{os.Args[0], "-test.run=^$"}, Before: func() error {
			order = append(order, name)
			return nil
		}}
	}
	results, err := measure.Run(t.Context(), 2, idle("a"), idle("b"))
	if err != nil || len(results) != 2 || results[1].Name != "b" || !slices.Equal(order, []string{"a", "b", "a", "b", "a", "b"}) {
		t.Errorf("got %v, %v, in order %v", results, err, order)
	}
}

func TestFailureIsNotATime(t *testing.T) {
	c := measure.Case{Name: "broken", Argv: []string{os.Args[0], "-no-such-flag"}}
	if _, err := measure.Run(t.Context(), 1, c); err == nil || !strings.Contains(err.Error(), "no-such-flag") {
		t.Errorf("got %v, want the program's complaint", err)
	}
	c.Exits = []int{2}
	if _, err := measure.Run(t.Context(), 1, c); err != nil {
		t.Errorf("an expected exit code failed: %v", err)
	}
}

func TestTable(t *testing.T) {
	got := measure.Table("Cold", []measure.Result{
		{Name: "abumi", Wall: 10 * time.Millisecond, CPU: 15 * time.Millisecond},
		{Name: "peer", Wall: 25 * time.Millisecond, CPU: 45 * time.Millisecond, Memory: 40e6},
	})
	if want := "| peer | 25.0 | 45.0 | 40 | 2.5x | 3.0x | n/a |\n"; !strings.HasSuffix(got, want) {
		t.Errorf("got:\n%swant it to end:\n%s", got, want)
	}
}
