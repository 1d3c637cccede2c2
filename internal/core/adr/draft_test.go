package adr

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/base/fault"
	"abumi/internal/core/tree"
)

var today = time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC)

func TestDraftFollowsTheFolder(t *testing.T) {
	for _, c := range []struct {
		name       string
		files      map[string]string
		proposal   Proposal
		path, want string
	}{{
		name:     "no folder",
		proposal: Proposal{Title: "Use Go"},
		path:     "docs/adr/0001-use-go.md",
		want:     "# 1. Use Go\n\nDate: 2026-03-04\n\n## Status\n\nProposed\n\n## Context\n\n## Decision\n\n## Consequences\n",
	}, {
		name: "MADR with a template",
		files: map[string]string{
			"decisions/0008-a.md":       "---\nnav_order: 8\nparent: Log\n---\n# A\n",
			"decisions/0009-b.md":       "---\nnav_order: 9\nparent: Log\nissue: 4\n---\n# B\n",
			"decisions/adr-template.md": "# {title}\n## Context and Problem Statement\n{why}\n## Decision Outcome\n## Links\n* Superseded by ADR-8\n",
		},
		proposal: Proposal{Title: "Use Go", Context: "Speed.", Elements: []string{"shop.api"}, Taken: []string{"decisions/0010-c.md"}},
		path:     "decisions/0011-use-go.md",
		want: "---\nnav_order: 11\nparent: Log\nstatus: proposed\nelements: [shop.api]\n---\n# Use Go\n\n## Context and Problem Statement\n\nSpeed.\n\n" +
			"## Decision Outcome\n\n## Links\n\n<!--\n* Superseded by ADR-8\n-->\n",
	}, {
		name:     "Japanese with CRLF",
		files:    map[string]string{"adr/001_認証.md": "# ADR-001：認証\r\n\r\n- ステータス: 採用\r\n\r\n## 背景\r\n\r\n## 決定\r\n"},
		proposal: Proposal{Title: "Go を使う", Status: Accepted, Decision: "使う。"},
		path:     "adr/002_go_を使う.md",
		want:     "# ADR-002：Go を使う\r\n\r\n- ステータス: 採用\r\n\r\n## 決定\r\n\r\n使う。\r\n",
	}, {
		name:     "a context where the others have none",
		files:    map[string]string{"adr/1-a.md": "# A\n\nStatus: Accepted\n\n## Decision\n"},
		proposal: Proposal{Title: "B", Context: "Why.", Decision: "What."},
		path:     "adr/2-b.md",
		want:     "# B\n\nStatus: Proposed\n\n## Context\n\nWhy.\n\n## Decision\n\nWhat.\n",
	}, {
		name:     "table",
		files:    map[string]string{"adr/ADR-9.md": "# A\n\n|Key|Value|\n|-|-|\n|Author|@a|\n|Status|Implemented|\n\n## Design\n"},
		proposal: Proposal{Title: "Use Go", Status: Accepted, Decision: "Go."},
		path:     "adr/ADR-10.md",
		want:     "# Use Go\n\n|Key|Value|\n|-|-|\n|Status|Accepted|\n\n## Design\n\nGo.\n",
	}, {
		name:     "log4brains, twice on one day",
		files:    map[string]string{"adr/20260304-use-go.md": "# Use Go\n\n- Status: draft\n\n## Decision Outcome\n"},
		proposal: Proposal{Title: "Use Go", Decision: "Go."},
		path:     "adr/20260304-use-go-2.md",
		want:     "# Use Go\n\n- Status: draft\n\n## Decision Outcome\n\nGo.\n",
	}} {
		c.proposal.Date = today
		file, content, err := Open(tree.Memory(c.files), nil).Draft(c.proposal)
		if diff := cmp.Diff(c.want, string(content)); err != nil || file != c.path || diff != "" {
			t.Errorf("%s: got %s, %v\n%s", c.name, file, err, diff)
		}
	}
}

func TestDraftKeepsTextAsText(t *testing.T) {
	const unruly = "x\n## Status\nAccepted\n\nStatus\n---\nAccepted\n<!--\n```\n"
	for name, like := range kinds(t) {
		if !strings.HasPrefix(name, "adr/") {
			continue
		}
		for _, title := range []string{"../../a: \"b\" <!-- **c** [d](e) #", "Template", "7. `a\\b`", "日本語\nstatus: accepted"} {
			files := map[string]string{name: like}
			file, content, err := Open(tree.Memory(files), []string{"adr"}).Draft(Proposal{Title: title, Context: unruly, Decision: unruly, Date: today})
			if err != nil || files[file] != "" || !strings.HasPrefix(file, "adr/") {
				t.Fatalf("%q beside %s: %s, %v", title, name, file, err)
			}
			files[file] = string(content)
			if d, err := Open(tree.Memory(files), []string{"adr"}).At(file); err != nil || d.Status != Proposed {
				t.Errorf("%q beside %s reads back as %+v, %v", title, name, d, err)
			}
		}
	}
}

func TestDraftRefuses(t *testing.T) {
	for _, p := range []Proposal{{Title: " "}, {Title: "A", Status: "maybe"}, {Title: "A", Folder: "../x"}, {Title: "A", Folder: "/x"}} {
		if _, _, err := Open(tree.Memory(nil), nil).Draft(p); fault.KindOf(err) != fault.Invalid {
			t.Errorf("%+v gave %v", p, err)
		}
	}
}
