package checkpoint

import (
	"path/filepath"
	"slices"

	"abumi/internal/core/policy"
	"abumi/internal/domain/project"
	"abumi/internal/domain/shell"
)

// facts finds out what the rules need to know of an action.
func (c *Post) facts(action policy.Action) policy.Facts {
	f := policy.Facts{Action: action, Agent: c.agent}
	if c.Policy().Empty() {
		return f
	}
	if f.Checkpoint == policy.Egress {
		f.Local = c.isLocal(action.Endpoint, action.Address)
	} else {
		f.Local = c.isLocal(c.Endpoint, "")
	}
	dir := c.absolute(c.project.Root, action.Dir)
	f.Reads, f.Writes = c.names(dir, action.Reads), c.names(dir, action.Writes)
	if action.Command != "" {
		for _, call := range shell.Read(action.Command, dir, c.project.Getenv("HOME")).Calls {
			f.Calls = append(f.Calls, policy.Call{Program: call.Program, Args: call.Args})
		}
	}
	return f
}

func (c *Post) absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// names returns paths as rules write them. One that leads through a link has both its names.
func (c *Post) names(dir string, paths []string) (names []string) {
	for _, path := range paths {
		path = c.absolute(dir, path)
		names = append(names, c.name(path), c.name(project.RealPath(path)))
	}
	return slices.Compact(names)
}

func (c *Post) name(path string) string {
	if rel, err := filepath.Rel(c.project.Root, path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return filepath.ToSlash(path)
}
