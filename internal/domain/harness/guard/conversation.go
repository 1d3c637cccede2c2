package guard

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"

	"abumi/internal/base/digest"
	"abumi/internal/core/conformance/baseline"
	"abumi/internal/domain/harness/alert"
	"abumi/internal/domain/project"
)

// conversation is what the guard remembers of one agent and its sub-agents from
// event to event. It is a file, locked while an event is handled, so that it
// works while the store does not.
type conversation struct {
	Task     []byte           `json:"task,omitempty"`    // the start of the latest prompt, sealed
	Waiting  []string         `json:"waiting,omitempty"` // see [Guard.warn]
	SentBack int              `json:"sentBack,omitempty"`
	Sites    map[string]*memo `json:"sites,omitempty"`

	file *lockedfile.File
	read []byte
}

// memo is a conversation's part in one project.
type memo struct {
	Briefed  []string `json:"briefed,omitempty"`  // elements
	Entered  []string `json:"entered,omitempty"`  // elements that it has written in
	Entering []string `json:"entering,omitempty"` // those of them that it has not been told about
	Told     []string `json:"told,omitempty"`     // memories
	Open     []issue  `json:"open,omitempty"`
	Watches  []string `json:"watches,omitempty"` // the snapshots that are still to be looked at

	Written map[string]written `json:"written,omitempty"`
	contact
}

// issue is a finding that the agent was told of, and that still stands as far as the guard knows.
type issue struct {
	Alert    alert.Alert  `json:"alert"`
	Key      baseline.Key `json:"key"`
	Landed   bool         `json:"landed,omitempty"` // it is in the work tree; otherwise its write was refused
	Unsure   bool         `json:"unsure,omitempty"` // it came while a command ran that did not name its file
	Worked   bool         `json:"worked,omitempty"` // the agent has written something since
	SentBack bool         `json:"sentBack,omitempty"`
}

// nameFor names a file after some values.
func nameFor(parts ...string) string { return digestOf([]byte(strings.Join(parts, "\x00"))) }

func digestOf(content []byte) string { return digest.Hex(content, 12) }

func conversationsDir(host *project.Host) (string, error) {
	home, err := host.Home()
	return filepath.Join(home, "cache", "conversations"), err
}

func remembered(host *project.Host, key string) bool {
	dir, err := conversationsDir(host)
	if err == nil {
		_, err = os.Stat(filepath.Join(dir, key))
	}
	return err == nil
}

// openConversation returns a conversation even with an error: one that remembers nothing.
func openConversation(host *project.Host, key string) (*conversation, error) {
	c := &conversation{}
	dir, err := conversationsDir(host)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err == nil {
		c.file, err = lockedfile.OpenFile(filepath.Join(dir, key), os.O_RDWR|os.O_CREATE, 0o600)
	}
	if err == nil {
		c.read, err = io.ReadAll(c.file)
	}
	if err != nil {
		return c, fmt.Errorf("remember this conversation: %w: delete the cache in abumi's home, or make it writable", err)
	}
	_ = json.Unmarshal(c.read, c) // one that is new or cut short starts afresh
	return c, nil
}

func (c *conversation) memoOf(root string) *memo {
	if c.Sites == nil {
		c.Sites = map[string]*memo{}
	}
	if c.Sites[root] == nil {
		c.Sites[root] = &memo{}
	}
	if c.Sites[root].Written == nil {
		c.Sites[root].Written = map[string]written{}
	}
	return c.Sites[root]
}

func (c *conversation) close() error {
	if c.file == nil {
		return nil
	}
	data, err := json.Marshal(c)
	if err == nil && !bytes.Equal(data, c.read) {
		if _, err = c.file.WriteAt(data, 0); err == nil {
			err = c.file.Truncate(int64(len(data)))
		}
	}
	return errors.Join(err, c.file.Close())
}
