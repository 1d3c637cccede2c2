package console

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"
)

//go:embed web
var web embed.FS

// homePage is the folder of the page at the root.
const homePage = "architecture"

// site is all that the console serves.
type site struct {
	digest string
	assets map[string]*asset // by the path of their URL
	pages  map[string]*asset // the document, by the first segment of its URL
}

type asset struct {
	mediaType string
	body      []byte
	gzipped   func() []byte
}

// source is an embedded file, named from the folder web.
type source struct {
	name string
	body []byte
}

// page returns the folder under pages that holds the file, if one does.
func (s source) page() string {
	if parts := strings.Split(s.name, "/"); len(parts) > 2 && parts[0] == "pages" {
		return parts[1]
	}
	return ""
}

func readSources() (sources []source, err error) {
	err = fs.WalkDir(web, "web", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		body, err := web.ReadFile(name)
		sources = append(sources, source{strings.TrimPrefix(name, "web/"), body})
		return err
	})
	return sources, err
}

func loadSite() (*site, error) {
	sources, err := readSources()
	if err != nil {
		return nil, fmt.Errorf("read the console's files: %w", err)
	}
	s := &site{digest: digestOf(sources), assets: map[string]*asset{}, pages: map[string]*asset{}}
	root := "/assets/" + s.digest
	var document string
	var sheet []byte
	for _, file := range sources {
		switch path.Ext(file.name) {
		case ".html":
			document = strings.ReplaceAll(string(file.body), "$assets", root)
		case ".css": // one sheet, whose layers settle the order
			sheet = append(sheet, file.body...)
		case ".js":
			s.assets[root+"/"+file.name] = newAsset("text/javascript", file.body)
		case ".svg":
			s.assets[root+"/"+file.name] = newAsset("image/svg+xml", file.body)
		}
	}
	s.assets[root+"/console.css"] = newAsset("text/css", sheet)
	for _, file := range sources {
		if page := file.page(); page != "" && s.pages[page] == nil {
			s.pages[page] = newAsset("text/html", []byte(strings.Replace(document, "<!--modules-->", preloads(sources, root, page), 1)))
		}
	}
	s.pages[""] = s.pages[homePage]
	return s, nil
}

func digestOf(sources []source) string {
	sum := sha256.New()
	for _, file := range sources {
		fmt.Fprintf(sum, "%s %d %s", file.name, len(file.body), file.body)
	}
	return hex.EncodeToString(sum.Sum(nil)[:6])
}

// preloads names the modules of the shell and of one page, so that a browser need not find them import by import.
func preloads(sources []source, root, page string) string {
	var links strings.Builder
	for _, file := range sources {
		if path.Ext(file.name) == ".js" && (file.page() == "" || file.page() == page) {
			fmt.Fprintf(&links, "<link rel=\"modulepreload\" href=\"%s/%s\">\n", root, file.name)
		}
	}
	return links.String()
}

func newAsset(mediaType string, body []byte) *asset {
	return &asset{mediaType + "; charset=utf-8", body, sync.OnceValue(func() []byte {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = w.Write(body) // a buffer takes all
		_ = w.Close()
		return packed.Bytes()
	})}
}
