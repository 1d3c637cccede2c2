package vault

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"time"

	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/project"
)

// Watch syncs at once, and then at each tick when the notes or memory have changed,
// until ctx ends. It waits for a tick without edits, so as not to store every keystroke.
// A failure of the first sync ends it; later ones go to tell, and are tried again.
func Watch(ctx context.Context, p *project.Project, dir string, by memory.Actor, ticks <-chan time.Time, tell func(Report, error)) error {
	const recordEvery = 30 // ticks; nothing tells of a change to the record
	dir = locate(p, dir)
	synced := look(ctx, p, dir)
	report, err := Sync(ctx, p, dir, by)
	if err != nil {
		return err
	}
	tell(report, nil)
	for last, idle := synced, 0; ; idle++ {
		select {
		case <-ctx.Done():
			return nil
		case <-ticks:
		}
		now := look(ctx, p, dir)
		settled := now.notes == last.notes
		if last = now; !settled || now == synced && idle < recordEvery {
			continue
		}
		synced, idle = now, 0
		if report, err := Sync(ctx, p.Reopen(), dir, by); ctx.Err() == nil {
			tell(report, err)
		}
	}
}

// sight changes whenever a sync may have work. What cannot be read, the sync will tell of.
type sight struct {
	notes  string
	memory int64
}

func look(ctx context.Context, p *project.Project, dir string) sight {
	notes := sha256.New()
	_ = eachNote(os.DirFS(dir), func(path string, info fs.FileInfo) {
		fmt.Fprintln(notes, path, info.Size(), info.ModTime().UnixNano())
	})
	sequence, _ := memory.Sequence(ctx, p)
	return sight{string(notes.Sum(nil)), sequence}
}
