package client

import (
	"cmp"
	"regexp"
	"strings"
)

// Read is a look at the content of a file, or of the files in a folder.
type Read struct {
	Path string
	// Only lists globs for the names that count within a folder. With none, all do.
	Only []string
	// Except lists the names of files and folders that are passed over.
	Except []string
	// Pattern is the regular expression of a search, which shows only the files that match it.
	Pattern string
	// Unsure is set if which of the folder's files are read, if any, cannot be told.
	Unsure bool
}

// ReadOf is the read of a tool that takes one file.
func ReadOf(args Object) []Read {
	return []Read{{Path: args.String("file_path", "filePath", "path", "absolute_path", "target_file")}}
}

// SearchOf is the read of a tool like grep. Clients differ only in the names of its arguments.
func SearchOf(args Object) (reads []Read) {
	search := Read{Pattern: args.String("pattern")}
	if args.Bool("fixed_strings") {
		search.Pattern = regexp.QuoteMeta(search.Pattern)
	} else if args.Bool("multiline") {
		search.Pattern = "(?s)" + search.Pattern
	}
	for _, globs := range args.Strings("glob", "include", "include_pattern") {
		for glob := range strings.FieldsSeq(globs) {
			search.Filter(glob)
		}
	}
	paths := args.Strings("path", "paths", "dir_path", "file_path")
	for _, path := range append(paths, ".")[:max(len(paths), 1)] {
		search.Path = cmp.Or(path, ".")
		reads = append(reads, search)
	}
	return reads
}

// GlobOf is the read of the files that a glob matches.
func GlobOf(pattern string) Read {
	wild := strings.IndexAny(pattern, "*?{")
	if wild < 0 {
		return Read{Path: pattern}
	}
	r := Read{Path: cmp.Or(pattern[:strings.LastIndexByte(pattern[:wild], '/')+1], ".")}
	r.Filter(pattern)
	return r
}

// Filter narrows a read by a glob as ripgrep takes it. Only a last segment counts, so it errs towards more files.
func (r *Read) Filter(glob string) {
	name, negated := strings.CutPrefix(glob, "!")
	if !negated {
		if strings.Contains(name, "{") && strings.LastIndexByte(name, '/') > strings.IndexByte(name, '{') {
			name = "*"
		}
		r.Only = append(r.Only, cmp.Or(name[strings.LastIndexByte(name, '/')+1:], "*"))
	} else if name = strings.TrimRight(strings.TrimSuffix(strings.TrimPrefix(name, "**/"), "/**"), "/"); !strings.Contains(name, "/") {
		r.Except = append(r.Except, name)
	}
}
