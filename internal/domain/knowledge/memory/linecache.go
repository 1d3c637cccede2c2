package memory

import (
	"sync"
	"time"

	"abumi/internal/base/text"
	"abumi/internal/core/graph"
	"abumi/internal/core/tree"
	"abumi/internal/domain/project"
)

// lineCache lets a process hash each version of a file once, and not at every recall.
type lineCache struct {
	now func() time.Time

	mu    sync.Mutex
	files map[string]cachedLines
	size  int
}

type cachedLines struct {
	stamp tree.Stamp
	lines lineSet
}

func keptLines(p *project.Project) *lineCache {
	type key struct{}
	return project.KeepFor(p, key{}, func() *lineCache { return &lineCache{now: p.Now, files: map[string]cachedLines{}} })
}

// read gives no lines for a file that cannot be read or is very large.
func (c *lineCache) read(t tree.Tree, file string) lineSet {
	const (
		largest   = 1 << 20 // bytes of a file
		mostLines = 2 << 20 // in the cache
	)
	c.mu.Lock()
	cached, found := c.files[file]
	c.mu.Unlock()
	if found && cached.stamp == tree.Stat(t, file) {
		return cached.lines
	}
	settled := graph.Settled(c.now())
	content, stamp, _ := tree.ReadInto(t, file, nil, largest)
	lines := linesOf(text.Decode(content))
	if stamp == (tree.Stamp{}) || !settled(stamp) {
		return lines
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.size += len(lines); c.size > mostLines {
		c.files, c.size = map[string]cachedLines{}, len(lines)
	}
	c.files[file] = cachedLines{stamp, lines}
	return lines
}
