package work_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"abumi/internal/base/text"
	"abumi/internal/domain/loop/work"
	"abumi/internal/domain/project/projecttest"
)

func TestAFinishDraftsOnlyTheSessionsOwnWork(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop+"-- committed/old.go --\npackage committed\n")
	write := func(file, content string, at time.Time) {
		f.Write("-- " + file + " --\n" + content)
		if err := os.Chtimes(filepath.Join(f.Root, file), at, at); err != nil {
			t.Fatal(err)
		}
	}
	started, err := work.Start(t.Context(), f.Open(), work.Intent{Task: "add mail", AgentName: "agent", Elements: []string{"service"}}, "")
	if err != nil {
		t.Fatal(err)
	}
	earlier, later := f.Host.Now().Add(-time.Hour), f.Host.Now().Add(time.Minute)
	write("uncommitted/old.go", "package uncommitted\n", earlier)
	write("api/theirs.go", "package main\n\nimport _ \"example.com/shop/store\"\n", later)
	write("mail/send.go", "package mail\n", later)
	write("service/users.go", "package service\n\nimport _ \"example.com/shop/mail\"\n", later)

	account := work.Account{SessionID: started.SessionID, Summary: "Added mail.", Decisions: []string{"Send at once. A queue can wait."}, CreateChangeRequest: true}
	finished, err := work.Finish(t.Context(), f.Open(), account)
	if err != nil || finished.Request == nil {
		t.Fatal(finished.Notices, err)
	}
	want := []string{
		"Add the element shop.mail for mail/**", "Declare that shop.service uses shop.mail",
		"Remove the use of shop.store by shop.service", `Add the decision "Send at once"`,
	}
	if got := text.Strings(finished.Request.Operations); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
