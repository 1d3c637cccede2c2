// Package settings reads what only the user, or whoever runs a server, may set: endpoints, and the widest layer of policy.
package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/ospath"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/policy"
)

// File is the name of the settings in abumi's home.
const File = "settings.yaml"

// The names of the endpoints that variables set.
const (
	Model      = "model"
	Embeddings = "embeddings"
	Traces     = "traces"
)

// Settings is the file settings.yaml in abumi's home.
type Settings struct {
	Local       []yamlfile.Word        `yaml:"local" doc:"Addresses that stay on machines you control. It marks those of ABUMI_LLM_URL, ABUMI_EMBED_URL and the trace collector."`
	Models      yamlfile.Map[Endpoint] `yaml:"models" doc:"OpenAI-compatible servers, by the name that a team's agent gives."`
	ToolServers yamlfile.Map[Endpoint] `yaml:"toolServers" doc:"MCP servers whose tools a team's agents may be given."`
	Agents      yamlfile.Map[Endpoint] `yaml:"agents" doc:"How to start each coding agent over ACP, and where its model is."`
	Webhooks    yamlfile.Map[Endpoint] `yaml:"webhooks" doc:"Addresses that are told when a question waits for a person."`
	Policy      policy.Layer           `yaml:"policy" doc:"What holds in every project."`
	Traces      Tracing                `yaml:"traces" doc:"Whether traces are kept, and how many."`
}

// Endpoint is somewhere that text may go.
type Endpoint struct {
	URL     string               `yaml:"url" doc:"Its address."`
	Command []string             `yaml:"command" doc:"The program and its arguments, for one that is spoken to on its standard streams."`
	Env     yamlfile.Map[string] `yaml:"env" doc:"More variables for the command."`
	Model   string               `yaml:"model" doc:"The model to ask for."`
	KeyEnv  string               `yaml:"keyEnv" doc:"The variable that holds its key."`
	Local   bool                 `yaml:"local" doc:"What it is sent stays on machines that you control, so it may see confidential content."`
}

// Schema returns the JSON Schema of the settings.
func Schema() map[string]any { return yamlfile.Schema[Settings]("abumi user settings") }

// Load reads the settings in a home folder. Without the file, they are empty.
// The error is a [diag.List], and comes with as much as could be read.
func Load(home string) (*Settings, error) {
	s, mistakes := Read(home, yamlfile.Decode)
	return s, mistakes.Err()
}

// Read is [Load] with a decoder of the caller's.
func Read(home string, decode func(string, []byte, any, *diag.List) bool) (*Settings, diag.List) {
	s, file := &Settings{}, filepath.Join(home, File)
	var mistakes diag.List
	data, err := os.ReadFile(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if slip := filepath.Join(home, "settings.yml"); ospath.Exists(slip) {
			mistakes.Add(diag.Place{File: slip}, "abumi does not read a file of this name", "rename it to "+File)
		}
	case err != nil && ospath.Exists(file):
		mistakes.Add(diag.Place{File: file}, err.Error(), "make it a file that you can read")
	case err == nil:
		decode(file, data, s, &mistakes)
		s.check(&mistakes)
	}
	return s, mistakes
}

type section struct {
	name    string
	entries yamlfile.Map[Endpoint]
}

func (s *Settings) sections() []section {
	return []section{{"models", s.Models}, {"toolServers", s.ToolServers}, {"agents", s.Agents}, {"webhooks", s.Webhooks}}
}

func (s *Settings) check(mistakes *diag.List) {
	for _, w := range s.Local {
		if parse(w.Text) == nil {
			mistakes.Add(w.At, "local takes http or https addresses", "write one such as http://localhost:11434")
		}
	}
	for _, section := range s.sections() {
		for _, entry := range section.entries {
			if lacks := entry.Value.lacks(section.name); lacks != "" {
				mistakes.Add(entry.Key.At, fmt.Sprintf("%q in %s cannot be used", entry.Key.Text, section.name), lacks)
			}
		}
	}
}

// lacks gives the remedy for an entry that is not whole. It repeats no value, since one may be a key.
func (e Endpoint) lacks(section string) string {
	switch {
	case e.URL != "" && parse(e.URL) == nil, e.URL == "" && (section == "models" || section == "webhooks"):
		return "give url an http or https address"
	case section == "models" && e.Model == "":
		return "add model, the name that the server knows it by"
	case section == "toolServers" && (e.URL == "") == (len(e.Command) == 0):
		return "give either url or command"
	case strings.ContainsAny(e.KeyEnv, "$-. "):
		return "give keyEnv the name of a variable, such as OPENAI_API_KEY, and not the key"
	default:
		return ""
	}
}

// IsLocal reports whether the settings mark an endpoint local. Its name may start with its
// section, as in models:fast; without one, every entry of that name must be local.
// An endpoint that a variable sets goes by its address alone. Unmarked is external,
// even on this machine, since a proxy can forward anywhere.
func (s *Settings) IsLocal(name, address string) bool {
	if address != "" {
		return s.lists(address)
	}
	found := false
	for _, section := range s.sections() {
		for _, entry := range section.entries {
			if !strings.EqualFold(name, entry.Key.Text) && !strings.EqualFold(name, section.name+":"+entry.Key.Text) {
				continue
			}
			if found = true; !entry.Value.Local && !s.lists(entry.Value.URL) {
				return false
			}
		}
	}
	return found
}

func (s *Settings) lists(address string) bool {
	u := parse(address)
	folder := func(u *url.URL) string { return strings.TrimSuffix(path.Clean("/"+u.Path), "/") + "/" }
	return u != nil && slices.ContainsFunc(s.Local, func(w yamlfile.Word) bool {
		base := parse(w.Text)
		return base != nil && base.Scheme == u.Scheme && strings.EqualFold(base.Host, u.Host) && strings.HasPrefix(folder(u), folder(base))
	})
}

func parse(address string) *url.URL {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil
	}
	return u
}
