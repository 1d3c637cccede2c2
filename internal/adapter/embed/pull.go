package embed

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"abumi/internal/base/fault"
)

// Pull puts the model into Dir, from the Hugging Face cache on this machine or else from the Hub.
// It keeps files that are already right, goes on with an interrupted download, and gives a file
// its name only once the checksum matches. Progress, which may be nil, hears of the bytes so far,
// and is never called if there is nothing to do.
func Pull(ctx context.Context, home string, getenv func(string) string, progress func(done, total int64)) error {
	return granite().pull(ctx, Dir(home, getenv), hub{getenv}, progress)
}

func (r release) pull(ctx context.Context, dir string, from hub, progress func(done, total int64)) error {
	if r.check(dir, file.isAt) == nil {
		return nil
	}
	lock := flock.New(filepath.Join(dir, ".lock"))
	err := os.MkdirAll(dir, 0o755)
	if err == nil {
		_, err = lock.TryLockContext(ctx, 100*time.Millisecond)
	}
	if err != nil {
		return fault.Unavailable.Errorf("prepare the model's folder: %w; ABUMI_MODEL_DIR names another", err)
	}
	defer lock.Close()

	var done int64
	for _, f := range r.files {
		report := func(n int64) {
			if progress != nil {
				progress(done+n, r.size())
			}
		}
		if target := filepath.Join(dir, f.name); !f.isAt(target) {
			open := func(offset int64) (io.ReadCloser, int64, error) { return from.open(ctx, r, f, offset) }
			if err := f.fetch(target, open, report); err != nil {
				return fault.Unavailable.Errorf("pull %s of %s: %w", f.name, r.name, err)
			}
		}
		done += f.size
	}
	return nil
}

// source opens a file's content at or before an offset, and says where.
type source func(offset int64) (content io.ReadCloser, start int64, err error)

var errChecksum = errors.New("the download does not have the pinned checksum and was discarded: " +
	"try again, and check HF_ENDPOINT and any proxy")

func (f file) fetch(target string, open source, report func(int64)) error {
	partial := target + ".partial"
	_, err := os.Stat(partial)
	resumed := err == nil
	if err := f.complete(partial, open, report); err != nil {
		return err
	}
	if f.isAt(partial) {
		return os.Rename(partial, target)
	}
	if err := os.Remove(partial); err != nil {
		return err
	}
	if resumed { // the fault may lie in the part from before
		return f.fetch(target, open, report)
	}
	return errChecksum
}

// complete appends what a partial file lacks.
func (f file) complete(partial string, open source, report func(int64)) error {
	var have int64
	if info, err := os.Stat(partial); err == nil && info.Size() < f.size {
		have = info.Size()
	}
	content, start, err := open(have)
	if err != nil {
		return err
	}
	defer content.Close()
	out, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	defer out.Close()
	if err := out.Truncate(start); err != nil {
		return err
	}
	counted := io.MultiWriter(io.NewOffsetWriter(out, start), &counter{start, report})
	if _, err := io.Copy(counted, io.LimitReader(content, f.size-start)); err != nil {
		return fmt.Errorf("%w; `abumi model pull` goes on from here", err)
	}
	return out.Sync()
}

// counter reports how much has been written to it.
type counter struct {
	total  int64
	report func(int64)
}

func (c *counter) Write(p []byte) (int, error) {
	c.total += int64(len(p))
	c.report(c.total)
	return len(p), nil
}
