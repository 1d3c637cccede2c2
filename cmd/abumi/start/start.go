// Package start sets the process up, and answers a hook's event before the rest of the executable is initialised.
//
// Go initialises the first package, by import path, whose imports are ready. So this one comes before
// the libraries that only other commands use, which would take a fifth of the hook's time. Only speed
// depends on that order.
package start

import (
	"os"
	"runtime/debug"
	"strings"
	"time"

	"abumi/internal/domain/loop/traces"
	"abumi/internal/domain/project"
	"abumi/internal/front/hook"
)

func init() { //nolint:gochecknoinits // see the package's comment
	if len(os.Args) == 3 && os.Args[1] == "hook" && !strings.HasPrefix(os.Args[2], "-") {
		os.Exit(hook.Main(os.Args[2:], Host(), os.Stdin, os.Stdout, os.Stderr))
	}
}

// Host tunes the runtime and returns the process's host. It is called once.
func Host() *project.Host {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400) // most runs are over before a collection would pay
	}
	host := &project.Host{Getenv: os.Getenv, Now: time.Now}
	traces.UseExecutable(host, os.Executable)
	return host
}
