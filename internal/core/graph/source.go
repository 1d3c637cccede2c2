package graph

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// MaxFileSize is the size in bytes past which a file is skipped.
const MaxFileSize = scan.MaxFileSize

// source is a file on its way from a path to a [File]: first read, then resolved.
type source struct {
	reading sync.Once
	summary
	stamp   tree.Stamp // of the version that summary describes; zero if that must not be cached
	missing bool

	resolving sync.Once
	file      File
}

// summary is all that follows from a file's path and bytes alone, and so all that is cached.
type summary struct {
	facts              scan.Facts
	generated, waivers bool
	skipped            string // the reason, if it was
}

func byPath(a, b *source) int { return strings.Compare(a.file.Path, b.file.Path) }

// restore takes the summary from a cache entry, and reports whether that describes the file as it is now.
func (s *source) restore(t tree.Tree, e entry) bool {
	if e.body == "" || tree.Stat(t, s.file.Path) != e.stamp {
		return false
	}
	restored, ok := decodeSummary(e.body)
	if ok {
		s.reading.Do(func() { s.summary, s.stamp = restored, e.stamp })
	}
	return ok
}

// read takes the summary from the file, unless it has one. buf is reused from file to file.
func (s *source) read(t tree.Tree, buf *[]byte) {
	s.reading.Do(func() {
		stamp, err := tree.Lend(t, s.file.Path, buf, MaxFileSize, func(data []byte) {
			s.summary = summarise(s.file.Language, s.file.Path, scan.Text(data))
		})
		switch {
		case errors.Is(err, tree.ErrTooLarge):
			s.skipped, s.stamp = fmt.Sprintf("it is larger than %d MiB", MaxFileSize>>20), stamp
		case err != nil:
			s.skipped, s.missing = "it cannot be read: "+cmp.Or(errors.Unwrap(err), err).Error(), errors.Is(err, fs.ErrNotExist)
		default:
			s.stamp = stamp
		}
	})
}

func summarise(l *scan.Language, path string, src []byte) summary {
	switch {
	case isBinary(src):
		return summary{skipped: "it is binary"}
	case isMinified(path, src):
		return summary{skipped: "it is minified"}
	}
	return summary{facts: l.Read(path, src), generated: isGenerated(src), waivers: hasWaiver(src)}
}
