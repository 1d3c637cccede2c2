package memory

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"abumi/bench/measure"
	"abumi/bench/seed"
)

const peerPackage = "@modelcontextprotocol/server-memory"

// request makes a tool's call of a note.
type request func(seed.Note) (tool string, arguments map[string]any)

// server is an MCP server that has not been started. context is nil if it has no such tool.
type server struct {
	name                   string
	cmd                    *exec.Cmd
	search, context, write request
}

func (at *site) abumi(ctx context.Context, program string) server {
	cmd := exec.CommandContext(ctx, program, "mcp", "-C", at.Root)
	cmd.Env = at.Env()
	return server{
		name: "abumi", cmd: cmd,
		search: func(n seed.Note) (string, map[string]any) { return "recall", map[string]any{"query": n.Opening()} },
		context: func(n seed.Note) (string, map[string]any) {
			return "find_relevant_context", map[string]any{"task": n.Opening()}
		},
		write: func(n seed.Note) (string, map[string]any) { // the time makes it new to a store that is kept
			return "remember", map[string]any{"content": fmt.Sprint(n.Text, " ", time.Now().Unix()), "element": n.Element}
		},
	}
}

// peer gives the reference server the same notes, one to an entity. It matches a query as a substring.
func (at *site) peer(ctx context.Context, dist string, size int) (server, error) {
	entity := func(name string, n seed.Note) map[string]any {
		return map[string]any{"name": name, "entityType": n.Element, "observations": []string{n.Text}}
	}
	var lines bytes.Buffer
	for i := range size {
		line := entity(fmt.Sprint("note ", i), at.nth(i))
		line["type"] = "entity"
		if err := json.NewEncoder(&lines).Encode(line); err != nil {
			return server{}, err
		}
	}
	file := filepath.Join(filepath.Dir(at.Home), "peer.jsonl")
	cmd := exec.CommandContext(ctx, "node", filepath.Join(dist, "index.js"))
	cmd.Env = append(cmd.Environ(), "MEMORY_FILE_PATH="+file)
	return server{
		name: peerPackage, cmd: cmd,
		search: func(n seed.Note) (string, map[string]any) {
			return "search_nodes", map[string]any{"query": n.Opening()}
		},
		write: func(n seed.Note) (string, map[string]any) {
			return "create_entities", map[string]any{"entities": []any{entity(n.Text, n)}}
		},
	}, os.WriteFile(file, lines.Bytes(), 0o600)
}

// times is one server's row of the table.
type times struct {
	listed, first          time.Duration
	search, context, write []time.Duration
	used                   measure.Result
}

func (t times) String() string {
	pair := func(all []time.Duration) string {
		if len(all) == 0 {
			return "n/a"
		}
		slices.Sort(all)
		return fmt.Sprintf("%.1f / %.1f", all[len(all)/2].Seconds()*1e3, all[(len(all)*95+99)/100-1].Seconds()*1e3)
	}
	return fmt.Sprintf("%d | %d | %s | %s | %s | %d | %d", t.listed.Milliseconds(), t.first.Milliseconds(),
		pair(t.search), pair(t.context), pair(t.write), t.used.CPU.Milliseconds(), t.used.Memory/1e6)
}

// time starts the server, calls each tool once for each note, and stops it.
func (s server) time(ctx context.Context, notes []seed.Note) (t times, err error) {
	t.used, err = measure.Server(s.cmd, func() (err error) {
		start := time.Now()
		session, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(ctx, &mcp.CommandTransport{Command: s.cmd}, nil)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, session.Close()) }()
		if _, err := session.ListTools(ctx, nil); err != nil {
			return err
		}
		t.listed = time.Since(start)
		if t.first, err = call(ctx, session, s.search, notes[0]); err != nil {
			return err
		}
		for _, tool := range []struct {
			request request
			times   *[]time.Duration
		}{{s.search, &t.search}, {s.context, &t.context}, {s.write, &t.write}} {
			for i := 0; tool.request != nil && i < len(notes); i++ {
				took, err := call(ctx, session, tool.request, notes[i])
				if err != nil {
					return err
				}
				*tool.times = append(*tool.times, took)
			}
		}
		return nil
	})
	return t, err
}

func call(ctx context.Context, session *mcp.ClientSession, r request, n seed.Note) (time.Duration, error) {
	tool, arguments := r(n)
	start := time.Now()
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	took := time.Since(start)
	if err == nil && result.IsError {
		said, _ := json.Marshal(result.Content)
		err = fmt.Errorf("%s: %s", tool, said)
	}
	return took, err
}
