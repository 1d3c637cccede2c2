package traces

import (
	"bytes"
	"context"
	"crypto/cipher"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"

	"abumi/internal/adapter/store"
	"abumi/internal/adapter/trace"
	"abumi/internal/domain/project"
)

// A spool is a file with one sealed piece a line. A process that is killed while it appends spoils only its own line.
const (
	spoolSuffix = ".spool"
	fullSpool   = 1 << 20   // worth emptying
	maxSpool    = 32 << 20  // takes no more
	maxLoad     = 512 << 10 // bytes of a spool that are delivered at a time
)

// spoolsOf returns the project's spool, which its worktrees share, and then the one that it had before it had an id.
func spoolsOf(p *project.Project) ([]string, error) {
	home, err := p.Home()
	if err != nil {
		return nil, err
	}
	names := []string{p.Root}
	if p.Git != nil {
		names[0] = p.Git.CommonDir + strings.TrimPrefix(p.Root, p.Git.Root)
	}
	if config, _ := p.Config(); config.Project != "" { // whoever needs the record hears of its mistakes
		names = slices.Insert(names, 0, config.Project)
	}
	for i, name := range names {
		names[i] = filepath.Join(home, "traces", string(trace.SpanOf(name))+spoolSuffix)
	}
	return names, nil
}

func spoolCipher(ctx context.Context, p *project.Project) (cipher.AEAD, error) {
	options, err := p.StoreOptions()
	if err != nil {
		return nil, err
	}
	sealer, err := store.OutsideCipher(options)
	if !errors.Is(err, fs.ErrNotExist) {
		return sealer, err
	}
	if _, err := p.Host.Store(ctx); err != nil { // which makes the key, once for all
		return nil, err
	}
	return store.OutsideCipher(options)
}

// usesSpool reports whether the host's spans go by the spool. That belongs to the user's own store, and a server's database is another.
func usesSpool(host *project.Host) bool {
	options, err := host.StoreOptions()
	return err == nil && options.URL == ""
}

func appendToSpool(ctx context.Context, p *project.Project, pieces []Piece) error {
	sealer, err := spoolCipher(ctx, p)
	if err != nil {
		return err
	}
	lines := []byte{'\n'}
	for _, piece := range pieces {
		for entries := range slices.Chunk(piece.Entries, 16) { // so that no line is too long to deliver
			data, err := json.Marshal(Piece{ID: piece.ID, Place: piece.Place, Entries: entries})
			if err != nil {
				return err
			}
			lines = append(base64.RawStdEncoding.AppendEncode(lines, sealer.Seal(nil, nil, data, nil)), '\n')
			piece.ID = string(trace.Provisional())
		}
	}
	spools, err := spoolsOf(p)
	if err != nil {
		return err
	}
	file, err := lockedfile.OpenFile(spools[0], os.O_WRONLY|os.O_CREATE, 0o600)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(filepath.Dir(spools[0]), 0o700) == nil {
		file, err = lockedfile.OpenFile(spools[0], os.O_WRONLY|os.O_CREATE, 0o600)
	}
	if err != nil {
		return err
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err == nil && size < maxSpool {
		_, err = file.Write(lines)
	}
	return errors.Join(err, file.Close())
}

// spooled returns how many bytes wait in the project's spools.
func spooled(p *project.Project) (size int64) {
	spools, _ := spoolsOf(p) // without a home there are none
	for _, spool := range spools {
		if info, err := os.Stat(spool); err == nil {
			size += info.Size()
		}
	}
	return size
}

// deliver hands over the pieces that this machine holds for the project, in loads, and forgets
// those that were taken. It returns how many spans that was.
func deliver(ctx context.Context, p *project.Project, take func([]Piece) error) (spans int, err error) {
	if !usesSpool(p.Host) || spooled(p) == 0 {
		return 0, nil
	}
	sealer, err := spoolCipher(ctx, p)
	if err != nil {
		return 0, err
	}
	spools, err := spoolsOf(p)
	for _, spool := range spools {
		err = errors.Join(err, drain(spool, func(lines []byte) error {
			pieces, rest := unspool(sealer, bytes.Fields(lines))
			if len(rest) > 0 { // they are torn, or the key has been rotated
				db, err := p.Host.Store(ctx)
				if err != nil {
					return err
				}
				for _, earlier := range db.OutsideCiphers() {
					var more []Piece
					more, rest = unspool(earlier, rest)
					pieces = append(pieces, more...)
				}
			}
			if err := take(pieces); err != nil {
				return err
			}
			for _, piece := range pieces {
				spans += count(piece).spans
			}
			return nil
		}))
	}
	return spans, err
}

// unspool returns the pieces that a cipher opens, and the other lines.
func unspool(c cipher.AEAD, lines [][]byte) (pieces []Piece, rest [][]byte) {
	for _, line := range lines {
		sealed, _ := base64.RawStdEncoding.AppendDecode(nil, line) // what is left of a torn line opens under no key
		var piece Piece
		if data, err := c.Open(nil, nil, sealed, nil); err == nil && json.Unmarshal(data, &piece) == nil {
			pieces = append(pieces, piece)
		} else {
			rest = append(rest, line)
		}
	}
	return pieces, rest
}

// drain passes on a spool's lines and removes those that were taken. It keeps no writer waiting meanwhile.
func drain(spool string, take func(lines []byte) error) error {
	if info, err := os.Stat(spool); err != nil || info.Size() == 0 {
		return nil //nolint:nilerr // there is nothing to drain
	}
	data, err := lockedfile.Read(spool)
	if err != nil {
		return fmt.Errorf("read the waiting spans: %w", err)
	}
	done := 0
	for done < len(data) && err == nil {
		end := len(data)
		if i := bytes.IndexByte(data[min(done+maxLoad, end):], '\n'); i >= 0 {
			end = done + maxLoad + i + 1
		}
		if err = take(data[done:end]); err == nil {
			done = end
		}
	}
	if done == 0 {
		return err
	}
	// If another process has drained it meanwhile, its start is no longer what was taken, and the rest goes twice, to no effect.
	return errors.Join(err, lockedfile.Transform(spool, func(now []byte) ([]byte, error) { return bytes.TrimPrefix(now, data[:done]), nil }))
}

// Settle puts the pieces that this machine holds for the project into the store, and applies the retention limits.
func Settle(ctx context.Context, p *project.Project) error {
	_ = keeperOf(p.Host).flush(false) // what is in the spool can go all the same
	return settle(ctx, p)
}

func settle(ctx context.Context, p *project.Project) error {
	s, err := open(ctx, p)
	if err != nil {
		return err
	}
	if _, err := deliver(ctx, p, func(pieces []Piece) error { return s.add(ctx, pieces) }); err != nil {
		return err
	}
	return s.prune(ctx)
}
