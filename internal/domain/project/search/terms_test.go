package search_test

import (
	"strings"
	"testing"

	"abumi/internal/domain/project/search"
)

func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		"The gateway is throttling clients": "gateway throttl client",
		"parseHTTPRequest":                  "pars http request parsehttprequest",
		"max_retry-count.go":                "max retri count go",
		"URLs over IPv6, sha256":            "url over ipv6 sha256",
		"ＡＰＩのﾚｰﾄ制限":                         "api のレ レー ート ト制 制限",
		"鍵を使う":                              "鍵 鍵を を使 使 使う",
		"限流":                                "限流",
		"Größe\xff café":                    "größe café",
		" \n?!":                             "",
	} {
		if got := strings.Join(search.Terms(text), " "); got != want {
			t.Errorf("Terms(%q) = %q, want %q", text, got, want)
		}
	}
}
