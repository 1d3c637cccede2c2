package tree

import (
	"encoding/binary"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"

	"abumi/internal/base/ospath"
)

// As in git, no pattern ignores a file that is tracked. The index is read here,
// and only once a pattern has matched, because starting git costs more than a whole hook may.

// maxIndexSize is enough for some two million files.
const maxIndexSize = 256 << 20

// IndexFile returns the system's name for git's index of the tree's files, or "" outside a repository.
// It is written whenever git adds, commits or checks out.
func IndexFile(t Tree) string {
	if d := ground(t); d != nil {
		if top, ok := repositoryOf(d.top().real); ok {
			return filepath.Join(gitDir(top), "index")
		}
	}
	return ""
}

// readTracked returns the paths below root that git tracks, from root and in byte order.
func readTracked(root string) (paths []string) {
	top, ok := repositoryOf(root)
	if !ok {
		return nil
	}
	dir, hashSize := gitDir(top), 20
	if strings.Contains(strings.ToLower(readSmall(filepath.Join(commonDir(top), "config"))), "objectformat = sha256") {
		hashSize = 32
	}
	all, extensions := readIndex(filepath.Join(dir, "index"), hashSize)
	// A split index has most entries in a shared file. Those removed since it was written still count.
	if link, ok := strings.CutPrefix(extensions, "link"); ok && len(link) >= 4+hashSize {
		shared, _ := readIndex(filepath.Join(dir, "sharedindex."+hex.EncodeToString([]byte(link[4:][:hashSize]))), hashSize)
		all = slices.Sorted(slices.Values(append(all, shared...)))
	}
	prefix, _ := ospath.Inside(top, root)
	prefix, paths = strings.TrimPrefix(prefix+"/", "./"), all[:0]
	for _, p := range slices.Compact(all) { // a conflict lists each side
		if rest, ok := strings.CutPrefix(p, prefix); ok && rest != "" {
			paths = append(paths, rest)
		}
	}
	return paths
}

func readIndex(file string, hashSize int) (paths []string, extensions string) {
	data, _, _ := readFile(file, nil, maxIndexSize) // without one, nothing is tracked
	return parseIndex(data, hashSize)
}

// parseIndex reads versions 2 to 4 of gitformat-index(5), as far as the data is whole.
func parseIndex(data []byte, hashSize int) (paths []string, extensions string) {
	const headerSize, statSize, extended = 12, 40, 0x40
	if len(data) < headerSize || string(data[:4]) != "DIRC" {
		return nil, ""
	}
	compressed, count := data[7] == 4, int(binary.BigEndian.Uint32(data[8:]))
	rest, path := string(data[headerSize:]), ""
	paths = make([]string, 0, min(count, len(rest)/statSize))
	for range count {
		at := statSize + hashSize + 2 // past the flags
		if at < len(rest) && rest[at-2]&extended != 0 {
			at += 2
		}
		kept := ""
		if compressed {
			kept, at = keptOf(path, rest, at)
		}
		name, _, whole := strings.Cut(rest[min(at, len(rest)):], "\x00")
		end := at + len(name) + 1
		if !compressed {
			end = (end + 7) &^ 7
		}
		if !whole || end > len(rest) {
			return paths, ""
		}
		path, rest = kept+name, rest[end:]
		paths = append(paths, path)
	}
	return paths, rest
}

// keptOf reads how much of the path before an entry starts with, and returns that part and the offset of what follows.
func keptOf(before, entry string, at int) (kept string, next int) {
	const longestPath = 4096
	for drop := 0; at < len(entry) && drop <= len(before) && len(before) <= longestPath; drop = (drop + 1) << 7 {
		drop, at = drop+int(entry[at]&0x7f), at+1
		if entry[at-1] < 0x80 && drop <= len(before) {
			return before[:len(before)-drop], at
		}
	}
	return "", len(entry)
}

// tracks reports whether p is a file that git tracks, and that nothing but a pattern would leave out.
func (d *disk) tracks(p string) bool {
	if d.leavesOut(p, false) || d.Type(p) != Regular {
		return false
	}
	_, tracked := slices.BinarySearch(d.tracked(), p)
	return tracked
}

// withTracked adds to the files of a walk, which are in byte order, the tracked ones that patterns kept from it.
func (d *disk) withTracked(files []string) []string {
	walked := files
	for _, p := range d.tracked() {
		for len(walked) > 0 && walked[0] < p {
			walked = walked[1:]
		}
		if (len(walked) == 0 || walked[0] != p) && d.tracks(p) {
			files = append(files, p)
		}
	}
	if !slices.IsSorted(files) {
		slices.Sort(files)
	}
	return files
}
