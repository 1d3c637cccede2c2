// Package llm is the one client for language models. It speaks the chat and
// embeddings API of OpenAI, which local servers speak too.
//
// The endpoint comes from the user's environment or settings, never from a repository.
package llm

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"abumi/internal/base/fault"
	"abumi/internal/base/parallel"
)

// The variables that name the language model.
const (
	EnvPrefix  = "ABUMI_LLM_"
	EnvURL     = EnvPrefix + "URL"
	EnvModel   = EnvPrefix + "MODEL"
	EnvKey     = EnvPrefix + "KEY"
	EnvTimeout = EnvPrefix + "TIMEOUT"
)

// defaultTimeout allows for a local model that has to load first.
const defaultTimeout = 5 * time.Minute

// Setting is a value with the name under which the user sets it, for messages.
type Setting struct{ Name, Value string }

// Config names a server and a model there.
type Config struct{ URL, Model, Key, Timeout Setting }

// FromEnv reads the variables that start with a prefix such as [EnvPrefix].
func FromEnv(getenv func(string) string, prefix string) Config {
	get := func(name string) Setting { return Setting{prefix + name, strings.TrimSpace(getenv(prefix + name))} }
	return Config{get("URL"), get("MODEL"), get("KEY"), get("TIMEOUT")}
}

// Egress is the check that all passes before it is sent. It may change the texts in what
// value points to, but nothing that they share with the caller. sources are the files that they came from.
type Egress func(ctx context.Context, value any, sources []string) error

// Client calls one server. It is safe for concurrent use.
type Client struct {
	config  Config
	egress  Egress
	base    *url.URL
	timeout time.Duration // for each attempt
	http    *http.Client
	pause   func(context.Context, time.Duration) bool
}

// Open returns a client, which cannot be had without an egress check. It sends nothing.
// If no server is named the error is of kind [fault.NotFound], and says how to name one.
func (f Config) Open(egress Egress) (*Client, error) {
	base, err := url.Parse(f.URL.Value)
	switch {
	case f.URL.Value == "":
		return nil, fault.NotFound.Errorf("no language model is configured: set %s to an OpenAI-compatible base such as http://localhost:11434/v1, and %s to a model there", f.URL.Name, f.Model.Name)
	case err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https":
		return nil, fault.Invalid.Errorf("%s is not an http or https address: give the server's base, ending in /v1", f.URL.Name)
	case f.Model.Value == "":
		return nil, fault.Invalid.Errorf("%s is set but %s is not: name a model that the server has", f.URL.Name, f.Model.Name)
	case strings.ContainsFunc(f.Key.Value, unicode.IsControl):
		return nil, fault.Invalid.Errorf("%s holds a line break or another control character: set it to the key alone", f.Key.Name)
	}
	c := &Client{config: f, egress: egress, base: base, pause: parallel.Pause}
	if c.timeout, err = time.ParseDuration(cmp.Or(f.Timeout.Value, defaultTimeout.String())); err != nil || c.timeout <= 0 {
		return nil, fault.Invalid.Errorf("%s is not a length of time: write one such as 90s or 10m", f.Timeout.Name)
	}
	// No redirect is followed: the prompt is as private as the key.
	c.http = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return c, nil
}

// Model returns the model that requests go to unless they name another.
func (c *Client) Model() string { return c.config.Model.Value }

// Usage counts tokens as the server reports them; it is zero where the server does not.
type Usage struct {
	Input  int `json:"prompt_tokens"`
	Output int `json:"completion_tokens"`
}

// Add returns the sum of two counts.
func (u Usage) Add(v Usage) Usage { return Usage{u.Input + v.Input, u.Output + v.Output} }
