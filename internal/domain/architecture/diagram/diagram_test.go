package diagram_test

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"abumi/internal/domain/architecture/change"
	"abumi/internal/domain/architecture/diagram"
	"abumi/internal/domain/project/projecttest"
)

const breach = `
-- api/handlers/direct.go --
package handlers

import _ "example.com/shop/store"
`

func TestALinkLeadsToItsImports(t *testing.T) {
	p := projecttest.New(t, projecttest.Shop+breach).Open()
	v, err := diagram.Draw(t.Context(), p, diagram.Request{}, true)
	if err != nil {
		t.Fatal(err)
	}
	var links []string
	for _, l := range v.Links {
		links = append(links, fmt.Sprint(l.From, " ", l.To, " ", l.Imports, l.Violations, l.Drift))
	}
	if got := v.Inside + ": " + strings.Join(links, ", "); got != "shop: shop.gateway shop.service 1 0 0, shop.gateway shop.store 1 1 1, shop.service shop.store 1 0 0" {
		t.Errorf("the view is %s", got)
	}
	behind, err := diagram.Behind(t.Context(), p, v.Inside, "shop.gateway", "shop.store")
	if err != nil || len(behind.Imports) != 1 || fmt.Sprint(behind.Imports[0].Place, behind.Imports[0].Rules) != "api/handlers/direct.go:3 [no-db-from-handlers]" {
		t.Errorf("behind the link: %+v, %v", behind, err)
	}
	detail, err := diagram.Describe(t.Context(), p, "handlers")
	if err != nil || detail.Violations != 1 || len(detail.Decisions) != 1 || len(detail.Rules) != 1 || len(detail.Uses) != 2 || detail.FileCount != 2 {
		t.Errorf("behind the box: %+v, %v", detail, err)
	}
}

func TestAChangeIsMarkedAndItsTextStaysText(t *testing.T) {
	const hostile = `</text><script>alert(1)</script>`
	p := projecttest.New(t, projecttest.Shop).Open()
	proposed, err := change.Propose(t.Context(), p, change.Draft{Reason: "Billing.", Operations: []change.Operation{
		{Op: "add_element", Element: "shop.billing", Description: hostile}, {Op: "add_use", Element: "shop.service", To: "shop.billing"},
	}})
	if err != nil {
		t.Fatal(err)
	}
	c, err := diagram.Compare(t.Context(), p, proposed.Request.ID)
	if err != nil || !c.Differs || len(c.Before.Boxes) != 3 || len(c.After.Boxes) != 4 {
		t.Fatalf("%+v, %v", c, err)
	}
	file, err := c.After.SVG()
	if err != nil || strings.Contains(string(file), "<script") || xml.Unmarshal(file, new(struct{})) != nil {
		t.Fatalf("%s, %v", file, err)
	}
	for _, want := range []string{`class="box container added"`, `class="link declared added"`, "&lt;script"} {
		if !strings.Contains(string(file), want) {
			t.Errorf("the picture lacks %s", want)
		}
	}
}
