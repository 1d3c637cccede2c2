package console_test

import (
	"compress/gzip"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	"abumi/internal/front/console"
)

func get(t *testing.T, h http.Handler, path string, headers ...string) *httptest.ResponseRecorder {
	t.Helper()
	w, r := httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, http.NoBody)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	h.ServeHTTP(w, r)
	return w
}

func TestEveryAnswerForbidsInlineAndRemoteContent(t *testing.T) {
	h := console.Handler()
	for path, status := range map[string]int{
		"/": 200, "/fleet": 200, "/decisions/adr/docs%2Fadr%2F1.md?project=a": 200, "/nothing": 404, "/assets/0/main.js": 404, "/assets/../console.go": 404,
	} {
		w := get(t, h, path)
		policy := w.Header().Get("Content-Security-Policy")
		if w.Code != status || w.Header().Get("X-Content-Type-Options") != "nosniff" {
			t.Errorf("%s: status %d with %v, want %d and nosniff", path, w.Code, w.Header(), status)
		}
		for _, want := range []string{"default-src 'none'", "frame-ancestors 'none'", "base-uri 'none'", "require-trusted-types-for 'script'"} {
			if !strings.Contains(policy, want) {
				t.Errorf("%s: the policy %q lacks %s", path, policy, want)
			}
		}
		if !regexp.MustCompile(`^([a-z-]+ '(none|self|script)'(; |$))+$`).MatchString(policy) {
			t.Errorf("%s: the policy %q allows more than the server itself", path, policy)
		}
	}
}

func TestAssetsAreCompressedAndKept(t *testing.T) {
	h := console.Handler()
	page := get(t, h, "/memory")
	if again := get(t, h, "/memory", "If-None-Match", page.Header().Get("ETag")); again.Code != http.StatusNotModified || page.Header().Get("Cache-Control") != "no-cache" {
		t.Errorf("the document is not checked afresh each time: %d, %v", again.Code, page.Header())
	}
	if document := page.Body.String(); !strings.Contains(document, "pages/memory/page.js") || strings.Contains(document, "pages/runs/") {
		t.Errorf("want the modules of this page alone to be preloaded:\n%s", document)
	}
	for _, match := range regexp.MustCompile(`(?:href|src)="(.*?)"`).FindAllStringSubmatch(page.Body.String(), -1) {
		plain, packed := get(t, h, match[1], "Accept-Encoding", "gzip;q=0"), get(t, h, match[1], "Accept-Encoding", "br, gzip")
		r, err := gzip.NewReader(packed.Body)
		if err != nil {
			t.Fatalf("%s: %v", match[1], err)
		}
		if body, err := io.ReadAll(r); err != nil || string(body) != plain.Body.String() {
			t.Errorf("%s differs once it is unpacked: %v", match[1], err)
		}
		if plain.Code != http.StatusOK || !strings.Contains(plain.Header().Get("Cache-Control"), "immutable") {
			t.Errorf("%s: status %d with %v", match[1], plain.Code, plain.Header())
		}
	}
}

func TestPagesTakeNoPost(t *testing.T) {
	w := httptest.NewRecorder()
	console.Handler().ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/fleet", http.NoBody))
	if w.Code != http.StatusMethodNotAllowed {
		t.Errorf("status %d", w.Code)
	}
}

func TestNoSourceMakesMarkupOfText(t *testing.T) {
	forbidden := regexp.MustCompile(`innerHTML|outerHTML|insertAdjacentHTML|document\.write|DOMParser|srcdoc|\beval\(|new Function|@import|<style|style="|<script>`)
	web := os.DirFS("web")
	err := fs.WalkDir(web, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		source, err := fs.ReadFile(web, name)
		if found := forbidden.Find(source); found != nil {
			t.Errorf("%s uses %s", name, found)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
