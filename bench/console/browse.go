package console

import (
	"bufio"
	"bytes"
	"context"
	_ "embed" // the browser's script
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os/exec"
	"path/filepath"
	"strconv"

	"abumi/bench/measure"
	"abumi/bench/seed"
)

//go:embed pages.js
var script []byte

// Page is a view of the console.
type Page struct {
	Name   string `json:"name"`
	Path   string `json:"path"`
	Wanted string `json:"wanted"` // the selector of what shows that it can be used
}

// Pages lists the views of a project that has so many of [seed.Fact], with words to search for and an element to select.
func Pages(memories int, query, element string) []Page {
	return []Page{
		{"Fleet", "/fleet", ".fleet-card"},
		{"Memory", "/memory", ".row"},
		{"Memory: the far end", fmt.Sprint("/memory?from=", memories*4/5), ".row"},
		{"Memory: a search", "/memory?q=" + url.QueryEscape(query), ".row"},
		{"Memory: one open", "/memory/Fact%2010", ".prose"},
		{"Knowledge map", "/memory/map", ".map-cell"},
		{"Link graph", "/memory/graph", ".web-node"},
		{"Inbox", "/inbox", ".row"},
		{"Decisions", "/decisions", ".prose"},
		{"Rules", "/decisions/rules", ".row .toned"},
		{"Alerts", "/decisions/alerts", ".empty, .chart"},
		{"Runs", "/runs", ".empty, .row"},
		{"Traces", "/traces", ".row"},
		{"Settings", "/settings", ".card"},
		{"Architecture", "/architecture", "a.box"},
		{"Architecture: an element's panel", "/architecture?select=" + element, ".dg-panel h2"},
	}
}

// Server is a running `abumi serve`.
type Server struct {
	Link string // signs in, once
	*exec.Cmd
}

// Serve serves a site's folder.
func Serve(ctx context.Context, abumi string, at seed.Site) (Server, error) {
	s := Server{Cmd: exec.CommandContext(ctx, abumi, "serve", "--open", "--addr", "127.0.0.1:0")}
	s.Dir, s.Env = at.Root, append(at.Env(), "BROWSER=true")
	stdout, err := s.StdoutPipe()
	if err != nil {
		return s, err
	}
	if err := s.Start(); err != nil {
		return s, err
	}
	lines := bufio.NewScanner(stdout)
	if !lines.Scan() {
		s.Stop()
		return s, errors.New("the server ended without giving a link")
	}
	s.Link = lines.Text()
	return s, nil
}

// Stop ends the server at once.
func (s Server) Stop() {
	_ = s.Process.Kill()
	_ = s.Wait() // it was killed
}

// Visit is how many milliseconds a page took until its content was painted.
type Visit struct {
	Name  string
	First float64 // the first load from this server
	Load  float64 // the median of later loads of the whole document
	Move  float64 // the median of moves to it from within the console
}

// Browse opens each page in Chromium, and leaves a picture of it in the folder shots.
func (s Server) Browse(ctx context.Context, pages []Page, rounds int, shots string) (visits []Visit, err error) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		return nil, err
	}
	list, err := json.Marshal(pages)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	browser := measure.Case{
		Argv: []string{"node", "--input-type=module", "-", chromium, s.Link, string(list), strconv.Itoa(rounds), shots},
		Dir:  filepath.Join("acceptance", "console"), Stdin: script, Output: &out,
	}
	if _, err := browser.Once(ctx); err != nil {
		return nil, fmt.Errorf("open the pages: %w", err)
	}
	return visits, json.Unmarshal(out.Bytes(), &visits)
}
