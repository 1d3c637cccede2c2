// Package console serves the pages that people open in a browser. They hold no data, and call the API for it.
//
// The pages are the ES modules and style sheets under web, as they are written.
// Their addresses carry a digest of them all, so a browser fetches each once for each release.
package console

import (
	"bytes"
	"net/http"
	"strings"
	"sync"
	"time"
)

// policy allows nothing remote and nothing inline, and no script to turn a string into markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Handler serves the console at every path that the API does not take.
func Handler() http.Handler {
	load := sync.OnceValues(loadSite)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		s, err := load()
		switch {
		case err != nil:
			http.Error(w, err.Error(), http.StatusInternalServerError)
		case r.Method != http.MethodGet && r.Method != http.MethodHead:
			header.Set("Allow", "GET, HEAD")
			http.Error(w, "the console's pages are read with GET", http.StatusMethodNotAllowed)
		default:
			s.serve(w, r)
		}
	})
}

func (s *site) serve(w http.ResponseWriter, r *http.Request) {
	if a := s.assets[r.URL.Path]; a != nil {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
		s.send(w, r, a)
		return
	}
	page, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	if a := s.pages[page]; a != nil {
		w.Header().Set("Cache-Control", "no-cache")
		s.send(w, r, a)
		return
	}
	http.Error(w, "there is no such page: the console is at /", http.StatusNotFound)
}

func (s *site) send(w http.ResponseWriter, r *http.Request, a *asset) {
	body, tag := a.body, s.digest
	if acceptsGzip(r) {
		body, tag = a.gzipped(), tag+"-gzip"
		w.Header().Set("Content-Encoding", "gzip")
	}
	w.Header().Add("Vary", "Accept-Encoding")
	w.Header().Set("Content-Type", a.mediaType)
	w.Header().Set("ETag", `"`+tag+`"`)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
}

func acceptsGzip(r *http.Request) bool {
	for coding := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		name, weight, weighted := strings.Cut(strings.ReplaceAll(coding, " ", ""), ";q=")
		if strings.EqualFold(name, "gzip") {
			return !weighted || strings.Trim(weight, "0.") != ""
		}
	}
	return false
}
