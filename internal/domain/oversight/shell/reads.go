package shell

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"abumi/internal/adapter/client"
	"abumi/internal/base/ospath"
	"abumi/internal/base/text"
)

const (
	// readers show the content of each file that they are given.
	readers = `cat tac head tail less more nl bat sort uniq cut paste column fold rev od xxd hexdump strings base64 iconv comm cmp zcat
		source . type get-content gc`
	// copiers take whole folders too.
	copiers = "cp mv ln scp rsync tar zip 7z diff"
	// filters take a program before their files.
	filters  = "sed awk gawk jq yq"
	searches = "grep egrep fgrep zgrep rg ag ack"
	// namers use the names of files, and show none of their content.
	namers = `: [ test echo printf cd pushd ls tree stat file du df wc find fd rm unlink rmdir mkdir touch chmod chown tee
		basename dirname realpath readlink which export md5sum sha256sum abumi`
)

// Reads returns what the script plainly reads, with absolute paths. Any argument that names
// a file counts, unless the program is known to use only the name.
func (s Script) Reads() []client.Read {
	reads := slices.Clone(s.redirected)
	ranges := slices.Clone(s.ranges)
	for _, c := range s.Calls {
		if c.Program == "find" {
			ranges = append(ranges, c.found()...)
		}
		reads = append(reads, c.reads()...)
	}
	var placed []client.Read
	for _, r := range reads {
		placed = append(placed, place(r, ranges)...)
	}
	return placed
}

// place stands in for a path that is not known: what the script's loops and searches range
// over, or else any file of that name in as much of the folder as is known.
func place(r client.Read, ranges []client.Read) []client.Read {
	before, _, unsure := strings.Cut(r.Path, unknown)
	if !unsure {
		return []client.Read{r}
	}
	if name := filepath.Base(r.Path); name != unknown {
		r.Only = []string{strings.ReplaceAll(name, unknown, "*")}
	} else if len(ranges) > 0 {
		ranges = slices.Clone(ranges)
		for i := range ranges {
			ranges[i].Pattern = r.Pattern
		}
		return ranges
	}
	r.Path, r.Unsure = before[:strings.LastIndexByte(before, filepath.Separator)+1], true
	return []client.Read{r}
}

// at gives the read of each name, from the call's folder.
func (c Call) at(r client.Read, names []string) (reads []client.Read) {
	for _, name := range names {
		switch {
		case name == "" || name == "-", c.InFile && (!known(name) || c.Dir == ""):
			continue
		case filepath.IsAbs(name):
			r.Path = filepath.Clean(name)
		case c.Dir == "":
			r.Path = filepath.Join(unknown, name)
		default:
			r.Path = filepath.Join(c.Dir, name)
		}
		reads = append(reads, r)
	}
	return reads
}

func (c Call) reads() []client.Read {
	operands := c.Operands()
	switch program := strings.ToLower(c.Program); {
	case text.Among(program, namers):
		return nil
	case program == "git":
		return c.gitReads()
	case text.Among(program, searches):
		return c.searched(!strings.HasSuffix(program, "grep") || c.Has('r', "recursive") || c.Has('R', "dereference-recursive"))
	case text.Among(program, "head tail"):
		return c.at(client.Read{}, c.Operands("-n", "-c"))
	case text.Among(program, readers):
		return c.at(client.Read{}, c.Operands("-d", "-t", "-k", "-o"))
	case text.Among(program, filters):
		return append(c.at(client.Read{}, operands[min(1, len(operands)):]), c.named(operands[:min(1, len(operands))])...)
	case text.Among(program, "cp mv ln scp rsync") && !c.Has('t', "target-directory") || program == "rsync":
		return c.at(client.Read{}, operands[:max(len(operands)-1, 0)])
	case text.Among(program, copiers):
		return c.at(client.Read{Except: c.values("--exclude")}, c.Operands("-C", "--exclude"))
	default:
		return c.named(append(slices.Clone(c.Args), c.Path, c.input))
	}
}

// named finds the files that exist among arguments: whole, after a sign as in --data=@file, or as a string in a program's text.
func (c Call) named(args []string) []client.Read {
	const most = 200
	var names []string
	_, inline := c.Sources()
	for _, arg := range args {
		names = append(names, arg, arg[strings.LastIndexAny(arg, "=@<")+1:])
		if inline {
			names = append(names, strings.FieldsFunc(arg, func(c rune) bool { return strings.ContainsRune("'\"`", c) })...)
		}
	}
	names = slices.Compact(slices.DeleteFunc(names, func(name string) bool { return !known(name) || strings.ContainsAny(name, "\n()") }))
	return slices.DeleteFunc(c.at(client.Read{}, names[:min(len(names), most)]), func(r client.Read) bool {
		info, err := os.Stat(r.Path)
		return err != nil || info.IsDir()
	})
}

func (c Call) gitReads() []client.Read {
	for _, dir := range c.values("-C") {
		if at := slices.Index(c.Args, c.Git()); slices.Contains(c.Args[:max(at, 0)], dir) {
			c.Dir = append(c.within([]string{dir}), "")[0]
		}
	}
	command := c.Git()
	c.Args = c.Args[slices.Index(c.Args, command)+1:]
	switch {
	case command == "grep":
		return c.searched(true)
	case text.Among(command, "show diff blame cat-file archive mv") || command == "log" && c.Has('p', "patch"):
		var names []string
		for _, operand := range c.Operands() {
			if name := operand[strings.IndexByte(operand, ':')+1:]; known(name) && name != "." {
				names = append(names, name)
			}
		}
		return c.at(client.Read{}, names)
	default:
		return nil
	}
}

// searched returns the reads of a program like grep.
func (c Call) searched(deep bool) []client.Read {
	names := c.Operands("-e", "--regexp", "-f", "--file", "-A", "-B", "-C", "-m", "-g", "--glob", "-t", "--type", "-T", "--include", "--exclude", "--exclude-dir", "--color")
	patterns := c.values("-e", "--regexp")
	if len(patterns) == 0 && c.value("-f", "--file") == "" && !c.Has(0, "files") && len(names) > 0 {
		patterns, names = names[:1:1], names[1:]
	}
	if c.Has(0, "files") {
		return nil // it lists names
	}
	r := client.Read{Only: c.values("--include"), Except: c.values("--exclude", "--exclude-dir"), Pattern: c.expression(patterns)}
	for _, glob := range c.values("-g", "--glob") {
		r.Filter(glob)
	}
	if len(names) == 0 && deep && !c.fed {
		names = []string{"."}
	}
	return slices.DeleteFunc(c.at(r, names), func(r client.Read) bool { return !deep && ospath.IsDir(r.Path) })
}

// expression returns a regular expression that matches at least the lines that a search shows, or "" for all.
func (c Call) expression(patterns []string) string {
	var alternatives []string
	for _, p := range patterns {
		if !known(p) || p == "" || strings.Contains(p, "\n") || c.Has('v', "invert-match") || c.Has(0, "passthru") {
			return ""
		}
		// Whether it is plain text, basic or extended depends on options and settings, so each reading counts.
		basic := strings.NewReplacer(`\|`, "|", `\(`, "(", `\)`, ")", `\{`, "{", `\}`, "}", `\+`, "+", `\?`, "?", `\<`, "", `\>`, "",
			"|", `\|`, "(", `\(`, ")", `\)`, "{", `\{`, "}", `\}`, "+", `\+`, "?", `\?`).Replace(p)
		before := len(alternatives)
		for _, reading := range []string{p, basic} {
			if _, err := regexp.Compile(reading); err == nil {
				alternatives = append(alternatives, "(?:"+reading+")")
			}
		}
		if len(alternatives) == before || c.Has('P', "perl-regexp") && strings.Contains(p, "(?") {
			return ""
		}
		alternatives = append(alternatives, regexp.QuoteMeta(p))
	}
	return strings.Join(alternatives, "|")
}

// found returns what a call of find ranges over.
func (c Call) found() []client.Read {
	roots := c.Args[:slices.IndexFunc(append(slices.Clone(c.Args), "-"), func(arg string) bool { return strings.IndexAny(arg, "-(!") == 0 })]
	var r client.Read
	if !slices.ContainsFunc(c.Args, func(arg string) bool { return text.Among(arg, "! -not -o -or") }) {
		r.Only = c.values("-name", "-iname")
	}
	r.Unsure = len(r.Only) == 0 && len(roots) < len(c.Args) // other tests may leave a file out
	return slices.DeleteFunc(c.at(r, append(slices.Clone(roots), ".")[:max(len(roots), 1)]), func(r client.Read) bool { return !known(r.Path) })
}
