package interchange

import (
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/core/record"
	"abumi/internal/core/tree"
	"abumi/internal/domain/architecture/change"
)

// merged returns the edits of a merge, once it has seen that they apply and leave nothing to merge.
func merged(t *testing.T, im *Imported, existing string) []string {
	t.Helper()
	rec, err := record.Load(tree.Memory(map[string]string{model.File: existing}))
	if err != nil {
		t.Fatal(err)
	}
	operations := im.Merge(rec.Model)
	if rec, err = change.Apply(rec, operations); err != nil {
		t.Fatal(err)
	}
	if again := im.Merge(rec.Model); len(again) > 0 {
		t.Errorf("a second merge has more to do: %q", text.Strings(again))
	}
	return text.Strings(operations)
}

func TestAMergeFindsElementsUnderOtherIDs(t *testing.T) {
	im, err := importArchive(txtar.Parse([]byte(`-- workspace.dsl --
workspace {
  model {
    buyer = person "Buyer"
    online = softwareSystem "Online shop" {
      api = container "API" "Takes orders"
      billing = container "Billing"
      mail = container "Mail"
    }
    buyer -> api
    api -> billing
    billing -> mail
  }
}
-- api/a.go --
-- billing/a.go --
-- mail/a.go --
`)), asIs)
	if err != nil {
		t.Fatal(err)
	}
	got := merged(t, im, `elements:
  shop:
    elements:
      gateway: {name: Gateway, code: api, uses: pay}
      pay: {name: Billing, code: [pay/**]}
      legacy: {code: legacy}
`)
	want := []string{
		"Add the element buyer", "Change the element shop", "Change the element shop.gateway", "Add the element shop.mail for mail/**",
		"Declare that buyer uses shop.gateway", "Declare that shop.pay uses shop.mail",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAMergeKnowsAContainerByItsParts(t *testing.T) {
	im, err := importArchive(txtar.Parse([]byte(`-- workspace.dsl --
workspace {
  model {
    shop = softwareSystem "shop" {
      web = container "Web App" {
        api = component "api"
        mail = component "mail"
      }
    }
  }
}
-- src/api/a.py --
`)), asIs)
	if err != nil {
		t.Fatal(err)
	}
	got := merged(t, im, "elements:\n  shop:\n    elements:\n      app:\n        code: src\n        elements:\n          api: {code: src/api}\n")
	if want := []string{"Change the element shop.app", "Add the element shop.app.mail"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryImportMergesOnce(t *testing.T) {
	for name, archive := range archives(t) {
		if im, err := importArchive(archive, asIs); err == nil {
			t.Run(name, func(t *testing.T) {
				if edits := merged(t, im, im.YAML); len(edits) > 0 {
					t.Errorf("into itself: %q", edits)
				}
				merged(t, im, "elements:\n  own:\n    elements:\n      api: {code: api}\n")
			})
		}
	}
}
