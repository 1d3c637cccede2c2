package mermaid

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/base/diag"
	"abumi/internal/core/model"
)

func TestWrite(t *testing.T) {
	m := model.New([]*model.Element{
		{Key: "end", Kind: model.Person, Name: "A \"B\"\n<c>", Uses: []model.Use{{To: "shop.a-b", Description: "a|b", Technology: "HTTP"}}},
		{Key: "shop", Children: []*model.Element{
			{Key: "a-b", Technology: "Go", Uses: []model.Use{{To: "shop.a_b.x"}}},
			{Key: "a_b", Children: []*model.Element{{Key: "x"}}},
		}},
	}, new(diag.List))
	got, note := Write(m, nil)
	want := `flowchart TB
  e_end(["A #34;B#34; #60;c#62;"])
  subgraph e_shop["shop"]
    e_shop_a_b["a-b<br/>[Go]"]
    subgraph e2_shop_a_b["a#95;b"]
      e_shop_a_b_x["x"]
    end
  end
  e_end -->|"a#124;b<br/>[HTTP]"| e_shop_a_b
  e_shop_a_b --> e_shop_a_b_x
`
	if diff := cmp.Diff(want, string(got)); diff != "" || note != "" {
		t.Error(diff, note)
	}
	if got, _ := Write(m, m.ByID("shop.a-b")); strings.Contains(string(got), "_x") || !strings.HasSuffix(string(got), "e_shop_a_b --> e2_shop_a_b\n") {
		t.Errorf("with a focus:\n%s", got)
	}
}

func TestALargeModelIsFolded(t *testing.T) {
	from, to := &model.Element{Key: "a"}, &model.Element{Key: "b"}
	for i := range maxEdges {
		key := fmt.Sprint("c", i)
		from.Children = append(from.Children, &model.Element{Key: key, Uses: []model.Use{{To: "shop.b." + key}}})
		to.Children = append(to.Children, &model.Element{Key: key})
	}
	got, note := Write(model.New([]*model.Element{{Key: "shop", Children: []*model.Element{from, to}}}, new(diag.List)), nil)
	if strings.Count(string(got), "-->") != 1 || !strings.Contains(note, "below level 2") {
		t.Errorf("%s\n%s", note, got)
	}
}
