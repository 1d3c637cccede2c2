package guard

import (
	"path"
	"slices"
	"strings"

	"abumi/internal/adapter/client"
	"abumi/internal/domain/oversight/shell"
)

// PersonsCommand returns the command of abumi's that a call runs if only a person may, and otherwise "".
func PersonsCommand(call shell.Call) string {
	if call.Program == "go" && len(call.Args) > 1 && call.Args[0] == "run" {
		call = shell.Call{Program: path.Base(call.Args[1]), Args: call.Args[2:]}
	}
	if call.Program != client.Server || slices.Contains(call.Args, "--help") {
		return ""
	}
	words := append(call.Operands("-C", "--directory"), "", "")
	switch words[0] {
	case "run", "serve", "login", "logout", "upload", "backup", "restore":
		return words[0]
	case "sessions", "changes", "keys", "projects", "teams":
		words[0] = strings.TrimSuffix(words[0], "s")
	}
	switch command := words[0] + " " + words[1]; command {
	case "change approve", "change reject", "session cancel", "baseline create", "baseline prune",
		"memory verify", "memory edit", "memory retire", "memory restore", "memory erase", "memory withdraw",
		"runs answer", "runs steer", "runs cancel", "runs clean", "team new", "team trust", "phase set",
		"key create", "key revoke", "project add", "project remove", "store rotate-key", "store prune":
		return command
	}
	for command, flag := range map[string]string{"setup": "undo", "init": "here", "adr": "status"} {
		if words[0] == command && words[1] != "list" && call.Has(0, flag) {
			return command + " --" + flag
		}
	}
	return ""
}
