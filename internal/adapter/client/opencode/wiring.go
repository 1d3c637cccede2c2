package opencode

import (
	_ "embed" // the plugin

	"abumi/internal/adapter/client"
)

//go:embed plugin.js
var plugin string

func wiring() client.Wiring {
	return client.Wiring{
		Entries: []client.Entry{
			{Part: client.Hooks, Form: client.Whole, File: hookFile, Text: plugin},
			{
				Part: client.MCP, File: "opencode.json", Rather: "opencode.jsonc", Comments: true,
				Path: []string{"mcp", client.Server}, Text: `{"type":"local","command":["abumi","mcp"]}`,
				Seed: `{"$schema":"https://opencode.ai/config.json"}`, // or else opencode adds it itself
			},
			client.SkillIn(".agents"),
		},
		Programs: []string{"opencode"},
		Signs:    []string{".opencode", "opencode.json", "opencode.jsonc", ".config/opencode"},
		Sample:   `{"input":{"tool":"write","sessionID":"doctor"},"output":{"args":{"filePath":".abumi/rules.yaml","content":"#"}}}`,
		Caveat:   "it skips plugins with --pure",
	}
}
