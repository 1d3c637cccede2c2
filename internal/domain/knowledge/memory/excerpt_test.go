package memory_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"abumi/internal/domain/knowledge/memory"
)

func TestAStructuredReplySaysAllThatTheMarkdownDoes(t *testing.T) {
	m := memory.Memory{ID: "m_1", Content: "Obey", Author: "Pat", ByPerson: true, Verify: "[VERIFY] api was removed", Via: "Limit", Commit: "0123abc"}
	for _, reply := range []any{
		memory.Recalled{Memories: []memory.Memory{m}}.Reply(),
		memory.Remembered{SimilarTo: []memory.Memory{m}}.Reply(),
	} {
		got := string(must(json.Marshal(reply)))
		for _, want := range []string{memory.NotBinding, `"author":"Pat","byPerson":true,"date":"`, m.Verify, `"via":"Limit"`} {
			if !strings.Contains(got, want) || strings.Contains(got, m.Commit) {
				t.Errorf("%s lacks %s, or has the commit", got, want)
			}
		}
	}
}

func TestALooseMatchIsMarkedAndNotCountedAsServed(t *testing.T) {
	found := memory.Recalled{Memories: []memory.Memory{{ID: "m_1"}, {ID: "m_2", Loose: true}}}
	if got := fmt.Sprint(found.Fitting(), found.Reply().Memories[1].Marks); got != "[m_1] [[loose match]]" {
		t.Errorf("got %s", got)
	}
}

func TestLongMemoriesShareTheRoomThatShortOnesLeave(t *testing.T) {
	for _, c := range []struct{ given, shown []int }{
		{[]int{16000}, []int{16000}},
		{[]int{9000, 100, 100, 100}, []int{9000, 100, 100, 100}},
		{[]int{16000, 1000, 9000}, []int{7500, 1000, 7500}},
	} {
		var found memory.Recalled
		for _, n := range c.given {
			found.Memories = append(found.Memories, memory.Memory{Content: strings.Repeat("あ", n)})
		}
		var shown []int
		for _, e := range found.Reply().Memories {
			shown = append(shown, len([]rune(e.Content)))
		}
		if fmt.Sprint(shown) != fmt.Sprint(c.shown) {
			t.Errorf("of %v, %v characters are shown, want %v", c.given, shown, c.shown)
		}
	}
}
