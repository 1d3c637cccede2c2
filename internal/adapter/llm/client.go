// Package llm is the one client for language models. It speaks the chat and
// embeddings API of OpenAI, which local servers speak too.
//
// The endpoint comes from the user's environment, never from a repository.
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
)

// The variables that [FromEnv] reads.
const (
	EnvURL     = "ABUMI_LLM_URL"
	EnvModel   = "ABUMI_LLM_MODEL"
	EnvKey     = "ABUMI_LLM_KEY"
	EnvTimeout = "ABUMI_LLM_TIMEOUT"
)

// defaultTimeout allows for a local model that has to load first.
const defaultTimeout = 5 * time.Minute

// Client calls one server. It is safe for concurrent use.
type Client struct {
	base    *url.URL
	model   string
	key     string
	timeout time.Duration // for each attempt
	http    *http.Client
	sleep   func(context.Context, time.Duration) error
}

// FromEnv returns a client for the server that the environment names. It sends nothing.
// If none is named the error is of kind [fault.NotFound], and says how to name one.
func FromEnv(getenv func(string) string) (*Client, error) {
	get := func(name string) string { return strings.TrimSpace(getenv(name)) }
	if get(EnvURL) == "" {
		return nil, fault.NotFound.Errorf("no language model is configured: set %s to an OpenAI-compatible base such as http://localhost:11434/v1, and %s to a model there", EnvURL, EnvModel)
	}
	base, err := url.Parse(get(EnvURL))
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, fault.Invalid.Errorf("%s is not an http or https address: give the server's base, ending in /v1", EnvURL)
	}
	c := &Client{base: base, model: get(EnvModel), key: get(EnvKey), sleep: sleep}
	if c.model == "" {
		return nil, fault.Invalid.Errorf("%s is set but %s is not: name a model that the server has", EnvURL, EnvModel)
	}
	if strings.ContainsFunc(c.key, unicode.IsControl) {
		return nil, fault.Invalid.Errorf("%s holds a line break or another control character: set it to the key alone", EnvKey)
	}
	if c.timeout, err = time.ParseDuration(cmp.Or(get(EnvTimeout), defaultTimeout.String())); err != nil || c.timeout <= 0 {
		return nil, fault.Invalid.Errorf("%s is not a length of time: write one such as 90s or 10m", EnvTimeout)
	}
	// No redirect is followed: the prompt is as private as the key.
	c.http = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return c, nil
}

// Model returns the model that requests go to unless they name another.
func (c *Client) Model() string { return c.model }

// Usage counts tokens as the server reports them; it is zero where the server does not.
type Usage struct {
	Input  int `json:"prompt_tokens"`
	Output int `json:"completion_tokens"`
}

// Add returns the sum of two counts.
func (u Usage) Add(v Usage) Usage { return Usage{u.Input + v.Input, u.Output + v.Output} }
