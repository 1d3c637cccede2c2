package memory_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"abumi/internal/domain/knowledge/memory"
)

// source is a Go file in a txtar archive, with lines that are its own.
func source(path, word string, from, to int, imports ...string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "-- %s --\npackage %s\n\n", path, filepath.Base(filepath.Dir(path)))
	for _, imported := range imports {
		fmt.Fprintf(&b, "import _ %q\n", imported)
	}
	for i := from; i < to; i++ {
		fmt.Fprintf(&b, "const %s%d = %d\n", word, i, i)
	}
	return b.String()
}

const (
	storePackage = "example.com/shop/store"
	serviceLine  = "service: {kind: container, description: Business rules for users and orders, code: [service/**], uses: [shop.store]}"
)

// newService is the shop with some code in its service.
func newService(t *testing.T) fixture {
	t.Helper()
	f := newShop(t)
	f.Write(source("service/users.go", "user", 0, 30, storePackage) + source("service/orders/orders.go", "order", 0, 30))
	f.Commit("Fill the service")
	return f
}

// remodel replaces pairs of texts in the model.
func (f fixture) remodel(pairs ...string) {
	const file = ".abumi/model.yaml"
	f.Write("-- " + file + " --\n" + strings.NewReplacer(pairs...).Replace(string(must(os.ReadFile(filepath.Join(f.Root, file))))))
}

// replaceService puts other elements in the place of the service.
func (f fixture) replaceService(lines ...string) {
	f.remodel(serviceLine, strings.Join(lines, "\n      "), "uses: [shop.service]", "")
}

func (f fixture) wantVerify(ref, want string) {
	f.t.Helper()
	if got := f.show(ref).Verify; (got == "") != (want == "") || !strings.Contains(got, want) {
		f.t.Errorf("the mark is %q, want %q", got, want)
	}
}

func TestVerify(t *testing.T) {
	for name, c := range map[string]struct {
		change func(fixture)
		want   string
	}{
		"an ordinary edit": {func(f fixture) {
			f.Write(source("service/users.go", "user", 5, 45, storePackage, "fmt", "strings", "io"))
		}, ""},
		"a new file":     {func(f fixture) { f.Write(source("service/more.go", "more", 0, 200)) }, ""},
		"one new import": {func(f fixture) { f.Write(source("service/users.go", "user", 0, 30, storePackage, "example.org/log")) }, ""},
		"formatting": {func(f fixture) {
			f.Write(strings.NewReplacer(" = ", "\t=  ", "0\n", "0\r\n").Replace(source("service/users.go", "user", 0, 30, storePackage)))
		}, ""},
		"a renamed file":    {func(f fixture) { f.Git("mv", "service/orders/orders.go", "service/orders/all.go") }, ""},
		"a new description": {func(f fixture) { f.remodel("Business rules", "Rules") }, ""},
		"another element":   {func(f fixture) { f.remodel("[store/**]", "[db/**]"); f.Git("mv", "store", "db") }, ""},
		"a broken record":   {func(f fixture) { f.remodel("code:", "cod:") }, ""},

		"removed": {func(f fixture) { f.replaceService() }, "shop.service was removed"},
		"renamed": {func(f fixture) { f.replaceService("core: {code: [service/**]}") }, "shop.service was moved to shop.core"},
		"split in two": {func(f fixture) { f.replaceService("users: {code: [service/*]}", "orders: {code: [service/orders/**]}") },
			"shop.service was split into shop.orders, shop.users"},
		"a part split off": {func(f fixture) { f.replaceService(serviceLine, "orders: {code: [service/orders/**]}") }, "now in shop.orders"},
		"code moved":       {func(f fixture) { f.remodel("[service/**]", "[core/**]"); f.Git("mv", "service", "core") }, "moved to core/**"},
		"code removed":     {func(f fixture) { f.Git("rm", "-rq", "service") }, "moved or removed"},
		"other uses":       {func(f fixture) { f.remodel("uses: [shop.store]", "uses: [shop.gateway]") }, "now shop.gateway, no longer shop.store"},
		"other imports":    {func(f fixture) { f.Write(source("service/users.go", "user", 0, 30, "example.org/kv")) }, "no longer shop.store"},
		"its file rewritten": {func(f fixture) { f.Write(source("service/users.go", "account", 0, 30, storePackage)) },
			`"service/users.go" was largely rewritten`},
		"all rewritten": {func(f fixture) {
			f.Write(source("service/users.go", "a", 0, 30, storePackage) + source("service/orders/orders.go", "b", 0, 30))
		}, "the code of shop.service was largely rewritten"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newService(t)
			f.add("Fact", "Users are cached in service/users.go.", "shop.service")
			c.change(f)
			f.wantVerify("Fact", c.want)
			if c.want == "" {
				return
			}
			f.Git("switch", "--quiet", "--create", "feature")
			f.wantVerify("Fact", c.want)
			f.wantReasons("Fact", memory.Drifted)
			must(memory.Confirm(t.Context(), f.Open(), "Fact", agent))
			f.wantVerify("Fact", "")
		})
	}
}

func TestADoubtedMemoryIsStillReturnedButLower(t *testing.T) {
	f := newService(t)
	f.add("Steady", "Writes are batched", "shop.store")
	f.add("Split", "Writes are batched", "shop.service")
	f.wantRecall("batched", "Split", "Steady")
	f.replaceService("users: {code: [service/*]}", "orders: {code: [service/orders/**]}")
	f.wantRecall("batched", "Steady", "Split")
	got := must(memory.About(t.Context(), f.Open(), []string{"shop.orders"}, "", 5))
	if f.wantTitles(got, "Split"); !strings.Contains(got[0].Line(80), "[VERIFY] shop.service was split") {
		t.Errorf("the line is %s", got[0].Line(80))
	}
}

func TestAnotherBranchSetsNothingOff(t *testing.T) {
	f := newService(t)
	f.add("Main", "Users are cached in service/users.go", "shop.service")
	f.Git("switch", "--quiet", "--create", "feature")
	f.replaceService("core: {code: [service/**]}")
	f.Write(source("service/users.go", "account", 0, 30))
	f.add("Feature", "Accounts are cached in service/users.go", "shop.core") // not yet committed
	f.Commit("Rework")
	f.wantVerify("Main", "moved to shop.core")

	f.Git("switch", "--quiet", "main")
	f.remodel("Database access", "Storage")
	f.Write(source("service/users.go", "user", 2, 33, storePackage))
	f.wantVerify("Main", "")
	f.wantVerify("Feature", "")
	if got := f.show("Feature").Elsewhere; !strings.Contains(got, `"feature"`) {
		t.Errorf("elsewhere is %q", got)
	}

	f.Git("reset", "--quiet", "--hard")
	f.Git("merge", "--quiet", "--squash", "feature")
	f.Commit("Rework, squashed")
	f.wantVerify("Feature", "")
	f.remodel("core: {code: [service/**]}", "")
	f.wantVerify("Feature", "shop.core was removed")
}

func TestAnOutcomeSaysWhenItsWorkIsElsewhere(t *testing.T) {
	for name, finish := range map[string]func(f fixture, d memory.Draft){
		"uncommitted":                  func(f fixture, d memory.Draft) { f.remember(d); f.Commit("Work") },
		"committed":                    func(f fixture, d memory.Draft) { f.Commit("Work"); f.remember(d) },
		"committed before the session": func(f fixture, d memory.Draft) { f.Commit("Work"); d.Base = ""; f.remember(d) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newService(t)
			want := func(when string, elsewhere bool) {
				t.Helper()
				if got := f.show("Done").Elsewhere; strings.Contains(got, "not in your branch") != elsewhere {
					t.Errorf("%s: elsewhere is %q", when, got)
				}
			}
			f.Git("switch", "--quiet", "--create", "feature")
			f.Write(source("service/users.go", "user", 0, 34, storePackage) + source("service/limit.go", "limit", 0, 9))
			finish(f, memory.Draft{Kind: memory.Outcome, Title: "Done", Content: "Added limits", Elements: []string{"shop.service"}, Base: f.Git("rev-parse", "HEAD")})
			want("on its own branch", false)
			f.Git("switch", "--quiet", "main")
			want("before the merge", true)
			f.wantVerify("Done", "")
			f.Git("merge", "--quiet", "--squash", "feature")
			f.Commit("Squashed")
			f.Git("branch", "--quiet", "-D", "feature")
			want("after a squash", false)
			f.Write(source("service/users.go", "user", 0, 30, storePackage) + source("service/limit.go", "quota", 0, 9))
			f.Commit("Rewritten")
			want("after a rewrite", false)
		})
	}
}
