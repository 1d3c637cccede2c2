package python

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"abumi/internal/core/scan"
)

// cells returns the Python code of a Jupyter notebook, as far as its JSON is whole.
func cells(src []byte) []chunk {
	n := notebook{src: src, Decoder: json.NewDecoder(bytes.NewReader(src))}
	var metadata struct {
		Kernel struct{ Language string } `json:"kernelspec"`
		Info   struct{ Name string }     `json:"language_info"`
	}
	n.object(func(key string) bool {
		switch key {
		case "cells":
			return n.open('[') && n.each(n.cell)
		case "metadata":
			return n.Decode(&metadata) == nil
		}
		return n.skip()
	})
	if language := metadata.Kernel.Language + metadata.Info.Name; language != "" && !strings.Contains(strings.ToLower(language), "python") {
		return nil
	}
	return n.chunks
}

// notebook reads JSON by tokens, because a finding needs the place of its import in the file.
// Each method reports whether the JSON was as expected.
type notebook struct {
	*json.Decoder
	src    []byte
	chunks []chunk
}

func (n *notebook) open(delim json.Delim) bool {
	token, err := n.Token()
	return err == nil && token == delim
}

// each reads the members of an open array or object, and its end.
func (n *notebook) each(member func() bool) bool {
	for n.More() {
		if !member() {
			return false
		}
	}
	_, err := n.Token()
	return err == nil
}

func (n *notebook) object(value func(key string) bool) bool {
	return n.open('{') && n.each(func() bool {
		token, _ := n.Token()
		key, ok := token.(string)
		return ok && value(key)
	})
}

func (n *notebook) skip() bool { return n.Decode(new(json.RawMessage)) == nil }

func (n *notebook) cell() bool {
	var kind string
	var c chunk
	whole := n.object(func(key string) bool {
		switch key {
		case "cell_type":
			return n.Decode(&kind) == nil
		case "source":
			return n.source(&c, true)
		}
		return n.skip()
	})
	if kind == "code" && len(c.code) > 0 && blankMagics(c.code) {
		n.chunks = append(n.chunks, c)
	}
	return whole
}

// source reads a cell's text: one string, or at the top a list of them.
func (n *notebook) source(c *chunk, top bool) bool {
	before := int(n.InputOffset())
	token, err := n.Token()
	if top && token == json.Delim('[') {
		return n.each(func() bool { return n.source(c, false) })
	}
	s, ok := token.(string)
	if ok {
		c.add(s, n.src, before+bytes.IndexByte(n.src[before:], '"')+1)
	}
	return err == nil && (ok || token == nil)
}

// add appends s, which is the JSON string whose text starts at src[at].
func (c *chunk) add(s string, src []byte, at int) {
	c.offsets = c.offsets[:len(c.code)]
	c.code = append(c.code, s...)
	for _, r := range s {
		for range utf8.RuneLen(r) {
			c.offsets = append(c.offsets, int32(at))
		}
		switch {
		case src[at] != '\\':
			_, size := utf8.DecodeRune(src[at:])
			at += size
		case src[at+1] != 'u':
			at += len(`\n`)
		case r > 0xFFFF:
			at += len(`\ud83d\ude00`)
		default:
			at += len(`\u00e9`)
		}
	}
	c.offsets = append(c.offsets, int32(at))
}

// blankMagics writes spaces over what is meant for IPython or the shell, and reports whether the cell is Python at all.
func blankMagics(code []byte) bool {
	if magic, ok := bytes.CutPrefix(bytes.TrimSpace(code), []byte("%%")); ok && !runsPython(magic) {
		return false
	}
	l := lexer{src: code}
	for l.next(); l.kind != end; l.next() {
		if l.is("%") || l.is("!") || l.is("?") {
			stop := lineEnd(code, l.start)
			if l.is("%") && runsPython(code[l.end:]) {
				stop = scan.WordEnd(code, l.end)
			}
			copy(code[l.start:], bytes.Repeat([]byte{' '}, stop-l.start))
		}
		for l.kind != newline && l.kind != end {
			l.next()
		}
	}
	return true
}

// runsPython reports whether the magic whose name starts s runs the code after it.
func runsPython(s []byte) bool {
	switch string(s[:scan.WordEnd(s, 0)]) {
	case "time", "timeit", "capture", "prun", "debug", "python", "python3", "pypy", "ipytest":
		return true
	}
	return false
}
