package interchange

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/base/diag"
	"abumi/internal/core/model"
	"abumi/internal/core/tree"
	"abumi/internal/domain/architecture/interchange/flat"
	"abumi/internal/domain/architecture/interchange/structurizr"
)

// randomModel makes a model of any shape, whose texts are full of what formats give a meaning to.
func randomModel(t testing.TB, seed uint64) *model.Model {
	random := rand.New(rand.NewPCG(seed, 1))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	phrase := func() string {
		var b strings.Builder
		for range random.IntN(4) {
			b.WriteString(pick("Shop", "API", "api", "注文", " ", "\n", "\r\n", "\t", `"`, `"""`, `\`, `\n`, ",", "%", "%41", "{", "}", "${HOME}", "#", "//", "/*", "*/",
				"=", "->", "-->", "Element", "end", "<b>", "|", "`", ";", "%%{init}%%", "direction TB", "\u2028", "\u3000", "😀", ".", "/"))
		}
		return b.String()
	}
	phrases := func() (list []string) {
		for range random.IntN(3) {
			list = append(list, phrase())
		}
		return list
	}
	var all []*model.Element
	top := &model.Element{}
	for i := range 1 + random.IntN(14) {
		parent := top
		if len(all) > 0 && random.IntN(4) > 0 {
			parent = all[random.IntN(len(all))]
		}
		e := &model.Element{
			Key:  pick("api", "API", "shop", "mobileApp", "注文", "在庫", "this", "end", "-x", "a_b", "a-b", "7", "model", "person", "group", "properties", "tags"),
			Kind: model.Kind(pick(model.System.Choices()...)), Name: phrase(), Description: phrase(), Technology: phrase(), Owners: phrases(), Tags: phrases(),
		}
		for _, sibling := range parent.Children {
			if sibling.Key == e.Key {
				e.Key += fmt.Sprint("x", i)
			}
		}
		for range random.IntN(3) {
			e.Code = append(e.Code, pick("api/**", "src/**/*.{ts,tsx}", "app/[id]/**", `win\path`, "設計 書/*"))
		}
		e.ID = strings.TrimPrefix(parent.ID+"."+e.Key, ".")
		parent.Children, all = append(parent.Children, e), append(all, e)
	}
	for range random.IntN(3 * len(all)) {
		from, to := all[random.IntN(len(all))], all[random.IntN(len(all))]
		from.Uses = append(from.Uses, model.Use{To: to.ID, Description: pick("", "Uses", phrase()), Technology: pick("", phrase())})
	}
	var mistakes diag.List
	m := model.New(top.Children, &mistakes)
	if err := mistakes.Err(); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestExportThenImportLosesNothing(t *testing.T) {
	// Were code proposed for an export, it would be found here.
	code := tree.Memory(map[string]string{"api/main.go": "", "shop/main.go": ""})
	for seed := range uint64(150) {
		m := randomModel(t, seed)
		want, err := model.Format(m.Roots())
		if err != nil {
			t.Fatal(err)
		}
		asJSON, err := flat.Write(m)
		if err != nil {
			t.Fatal(err)
		}
		for _, exported := range [][]byte{structurizr.WriteDSL(m, title(m)), asJSON} {
			format, s, err := read(fstest.MapFS{"export": {Data: exported}}, "export")
			if err != nil {
				t.Fatalf("seed %d: %v\n%s", seed, err, exported)
			}
			got, err := finish(format, s, code, true)
			if err != nil {
				t.Fatalf("seed %d: %v\n%s", seed, err, exported)
			}
			if diff := cmp.Diff(string(want), got.YAML); diff != "" {
				t.Fatalf("seed %d, %s:\n%s\n%s", seed, format, diff, exported)
			}
		}
	}
}
