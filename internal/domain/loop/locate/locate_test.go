package locate_test

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"abumi/internal/adapter/git"
	"abumi/internal/core/model"
	"abumi/internal/domain/loop/locate"
	"abumi/internal/domain/loop/work"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/projecttest"
)

const shop = projecttest.Shop + `
-- service/invoice.go --
package service

// SendInvoice mails the customer an invoice with its tax, some time after the order.
func SendInvoice() {}
-- store/pool.go --
package store

// ConnectionPool runs out of time if the test of a connection is slow.
type ConnectionPool struct{}
-- store/pool_test.go --
package store

var dessert = "chocolate cake"
-- api/throttle.go --
package main

// rateLimit rejects a client that calls too often.
func rateLimit() {}
`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func find(t *testing.T, host *project.Host, root, task string) locate.Places {
	t.Helper()
	p, err := host.Open(root)
	must(t, err)
	places, err := locate.Task(t.Context(), p, task)
	must(t, err)
	return places
}

// leads checks the first element and the first file; "" stands for none, and "*" for any file.
func leads(t *testing.T, f *projecttest.Fixture, task, element, file string) {
	t.Helper()
	places := find(t, f.Host, f.Root, task)
	var gotElement, gotFile string
	if len(places.Elements) > 0 {
		gotElement = places.Elements[0].Element.ID
	}
	if len(places.Files) > 0 {
		gotFile = places.Files[0]
	}
	if gotElement != element || gotFile != file && file != "*" {
		t.Errorf("%q leads to %q and %q, want %q and %q", task, gotElement, gotFile, element, file)
	}
}

func TestWhereTasksLead(t *testing.T) {
	f := projecttest.New(t, shop)
	for _, c := range [][3]string{
		{"invoices have the wrong tax", "shop.service", "service/invoice.go"},
		{"the connection pool leaks", "shop.store", "store/pool.go"},
		{"レート制限を緩める", "shop.gateway", "api/throttle.go"},
		{"log all public traffic", "shop.gateway", "*"},
		{"keep invoices in the store", "shop.store", "*"},
		{"send the invoice with its tax from shop.store.", "shop.store", "*"},
		{"ApiGatewayでinvoiceを送る", "shop.gateway", "*"},
		{"send the invoice with its tax from `handlers`", "shop.gateway.handlers", "*"},
		{"send the invoice with its tax (store/users.go:12:3)", "shop.store", "store/users.go"},
		{`send the invoice with its tax from store\users.go`, "shop.store", "store/users.go"},
		{"send the invoice with its tax from throttle.go", "shop.gateway", "api/throttle.go"},
		{"send the invoice with its tax from api/handlers/", "shop.gateway.handlers", "*"},
		{"send the invoice with its tax from store/new.go", "shop.store", "*"},
		{"look at " + filepath.Join(f.Root, "store", "pool.go"), "shop.store", "store/pool.go"},
		{"bake a chocolate cake", "", ""},
		{"read ../elsewhere/notes.txt", "", ""},
		{"", "", ""},
	} {
		leads(t, f, c[0], c[1], c[2])
	}
}

func TestClear(t *testing.T) {
	f := projecttest.New(t, shop)
	for task, want := range map[string]string{
		"thanks": "", "run the tests": "", "what time is it": "", "テストを実行してください": "", "look at the shop": "", "that was slow": "", "pool?": "",
		"fix the pool":              "shop.store",
		"the connection pool leaks": "shop.store",
		"move a query from shop.service to store/users.go": "shop.service shop.store",
		"in shop.gateway, change shop.gateway.handlers":    "shop.gateway.handlers",
	} {
		if got := strings.Join(model.IDs(find(t, f.Host, f.Root, task).Clear()), " "); got != want {
			t.Errorf("%q clearly points to %q, want %q", task, got, want)
		}
	}
}

func TestFollowsTheWorkTree(t *testing.T) {
	f := projecttest.New(t, shop)
	const task = "expire loyalty coupons"
	leads(t, f, task, "", "")
	f.Write("-- service/deep/new.go --\npackage deep\n\nfunc ExpireLoyaltyCoupons() {}\n")
	leads(t, f, task, "shop.service", "service/deep/new.go")
	f.Write("-- service/deep/new.go --\npackage deep\n-- store/users.go --\npackage store\n\nfunc ExpireLoyaltyCoupons() {}\n")
	leads(t, f, task, "shop.store", "store/users.go")
	must(t, os.Remove(filepath.Join(f.Root, "store/users.go")))
	leads(t, f, task, "", "")
}

func TestFollowsHistory(t *testing.T) {
	f := projecttest.New(t, shop)
	const task = "deadlock at midnight again"
	leads(t, f, task, "", "")
	f.Write("-- store/pool.go --\npackage store\n")
	f.Commit("Avoid the midnight deadlock\n\nA\nM\n")
	f.Commit("Change nothing")
	leads(t, f, task, "shop.store", "store/pool.go")
	f.Git("mv", "store/pool.go", "service/pool.go")
	f.Commit("Move")
	leads(t, f, task, "shop.service", "service/pool.go")
	f.Git("reset", "--quiet", "--hard", "HEAD~3")
	leads(t, f, task, "", "")
}

func TestNeedsNoHistory(t *testing.T) {
	f := projecttest.New(t, shop)
	f.Commit("Second")
	shallow := filepath.Join(t.TempDir(), "shallow")
	_, err := (&git.Repo{Root: f.Root}).Run(t.Context(), "clone", "--quiet", "--depth=1", "--no-local", f.Root, shallow)
	must(t, err)
	f.Git("checkout", "--quiet", "--orphan", "unborn")
	leads(t, f, "the connection pool leaks", "shop.store", "store/pool.go")
	f.Root = shallow
	leads(t, f, "the connection pool leaks", "shop.store", "store/pool.go")
	must(t, os.RemoveAll(filepath.Join(shallow, ".git")))
	leads(t, f, "the connection pool leaks", "shop.store", "store/pool.go")
}

func eachCacheFile(t *testing.T, f *projecttest.Fixture, do func(path string, data []byte)) {
	t.Helper()
	cache := os.DirFS(f.Open().CacheDir())
	var names []string
	err := fs.WalkDir(cache, ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			names = append(names, name)
		}
		return err
	})
	if must(t, err); !slices.Contains(names, "places") {
		t.Fatalf("the index is not among %v", names)
	}
	for _, name := range names {
		data, err := fs.ReadFile(cache, name)
		must(t, err)
		do(filepath.Join(f.Open().CacheDir(), name), data)
	}
}

func TestLearnsFromSessionsAndStoresNoneOfTheirWords(t *testing.T) {
	f := projecttest.New(t, shop)
	const task = "onboard zanzibar resellers"
	leads(t, f, task, "", "")
	finish(t.Context(), t, f.Open(), task)
	leads(t, f, "more resellers to onboard in zanzibar", "shop.service", "*")
	must(t, f.Host.Close())
	eachCacheFile(t, f, func(path string, data []byte) {
		if bytes.Contains(data, []byte("zanzibar")) {
			t.Errorf("%s shows the task", path)
		}
	})
}

func finish(ctx context.Context, t *testing.T, p *project.Project, task string) {
	t.Helper()
	started, err := work.Start(ctx, p, work.Intent{Task: task, Elements: []string{"shop.service"}}, "")
	must(t, err)
	_, err = work.Finish(ctx, p, work.Account{SessionID: started.SessionID, Summary: "Done."})
	must(t, err)
}

func TestDamagedCachesAreHarmless(t *testing.T) {
	f := projecttest.New(t, shop)
	for _, damage := range []func([]byte) []byte{bytes.ToUpper, func(b []byte) []byte { return b[:len(b)/2] }, func([]byte) []byte { return nil }} {
		leads(t, f, "the connection pool leaks", "shop.store", "store/pool.go")
		eachCacheFile(t, f, func(path string, data []byte) { must(t, os.WriteFile(path, damage(data), 0o600)) })
		f.Host = f.NewHost()
	}
	leads(t, f, "the connection pool leaks", "shop.store", "store/pool.go")
}

func TestInAHurryALargeProjectIsAnsweredFromTheCache(t *testing.T) {
	var many strings.Builder
	for i := range 120 {
		fmt.Fprintf(&many, "-- service/filler%d.go --\npackage service\n", i)
	}
	f := projecttest.New(t, shop+many.String())
	hurried := func(task string) []string {
		host := f.NewHost()
		host.Hurry = time.Second
		return find(t, host, f.Root, task).Files
	}
	const task = "the connection pool leaks"
	if files := hurried(task); len(files) > 0 {
		t.Errorf("an index was built in a hurry: %v", files)
	}
	want := find(t, f.Host, f.Root, task).Files
	if got := hurried(task); len(got) == 0 || !slices.Equal(got, want) {
		t.Errorf("got %v from the cache, want %v", got, want)
	}
	must(t, os.Remove(filepath.Join(f.Root, want[0])))
	if got := hurried(task); slices.Contains(got, want[0]) {
		t.Errorf("a file that is gone is among %v", got)
	}
}
