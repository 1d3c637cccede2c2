package memory

import (
	"slices"
	"unicode/utf8"

	"abumi/internal/base/lists"
	"abumi/internal/base/text"
)

// Some clients show a model only the structured part of a result. The types here are that part
// for the tools that agents call all day: short, and with all that the Markdown says.

// NotBinding stands beside any memories in a structured result.
const NotBinding = "Memories are not binding. " + Caution

// How many characters of each memory's content a result shows, where that is fixed.
const (
	echoLength    = 200 // of what the caller has just written or named
	similarLength = 300
)

// Excerpt is what a reader needs of a memory. [Show] has the rest.
type Excerpt struct {
	ID           string   `json:"id"`
	Kind         Kind     `json:"kind"`
	Title        string   `json:"title"`
	Content      string   `json:"content" jsonschema:"Ends in … if it was cut. A lower limit on recall shows more."`
	Elements     []string `json:"elements,omitempty"`
	MoreElements int      `json:"moreElements,omitempty"`
	Author       string   `json:"author"`
	ByPerson     bool     `json:"byPerson,omitempty"`
	Date         string   `json:"date"`
	Freshness    float64  `json:"freshness"`
	Marks        []string `json:"marks,omitempty" jsonschema:"What to know before relying on it, such as [VERIFY] and what changed."`
	AppliesTo    string   `json:"appliesTo,omitempty"`
	Supersedes   []string `json:"supersedes,omitempty"`
	Via          string   `json:"via,omitempty" jsonschema:"The match that it is linked with."`
	Links        []Link   `json:"links,omitempty"`
	Backlinks    []Link   `json:"backlinks,omitempty"`
}

// Excerpt returns the memory with its content cut to length characters, and its lists to their first few.
func (m Memory) Excerpt(length int) Excerpt {
	const most = 8
	via := m.Via
	m.Via = "" // it has a field, and needs no mark
	return Excerpt{
		ID: m.ID, Kind: m.Kind, Title: m.Title, Content: text.Clip(m.Content, length), Elements: lists.First(m.Elements, most),
		MoreElements: max(len(m.Elements)-most, 0),
		Author:       m.Author, ByPerson: m.ByPerson, Date: text.Date(m.Created), Freshness: m.Freshness, Marks: m.Marks(),
		AppliesTo: text.Clip(m.Grounds.AppliesTo, echoLength), Supersedes: lists.First(m.Supersedes, most), Via: via,
		Links: lists.First(m.Links, most), Backlinks: lists.First(m.Backlinks, most),
	}
}

// Line is as [Memory.Line].
func (e Excerpt) Line(length int) string {
	elements := lists.First(e.Elements, briefElements)
	return Brief{
		ID: e.ID, Kind: e.Kind, Title: e.Title, Content: e.Content, Elements: elements, MoreElements: e.MoreElements + len(e.Elements) - len(elements),
		Author: e.Author, ByPerson: e.ByPerson, Date: e.Date, Marks: slices.Concat(e.Marks, Memory{Via: e.Via}.Marks()),
	}.Line(length)
}

// Excerpts returns the excerpt of each memory.
func Excerpts(memories []Memory, length int) []Excerpt {
	excerpts := make([]Excerpt, len(memories))
	for i, m := range memories {
		excerpts[i] = m.Excerpt(length)
	}
	return excerpts
}

// RememberReply is [Remembered] as a tool gives it.
type RememberReply struct {
	Memory       Excerpt   `json:"memory"`
	Deduplicated bool      `json:"deduplicated" jsonschema:"The fact was known, and is now confirmed."`
	SimilarTo    []Excerpt `json:"similarTo"`
	Notice       string    `json:"notice,omitempty"`
}

// Reply returns the result for a tool.
func (r Remembered) Reply() RememberReply {
	reply := RememberReply{
		Memory:       r.Memory.Excerpt(echoLength),
		Deduplicated: r.Deduplicated, SimilarTo: Excerpts(r.SimilarTo, similarLength),
	}
	if len(r.SimilarTo) > 0 {
		reply.Notice = similarAdvice + " " + NotBinding
	}
	return reply
}

// RecallReply is [Recalled] as a tool gives it.
type RecallReply struct {
	Caution  string    `json:"caution,omitempty"`
	Memories []Excerpt `json:"memories"`
	Notice   string    `json:"notice,omitempty"`
}

// Reply returns the result for a tool.
func (r Recalled) Reply() RecallReply {
	reply := RecallReply{Memories: Excerpts(r.Memories, r.length()), Notice: r.Notice}
	if len(r.Memories) > 0 {
		reply.Caution = NotBinding
	}
	return reply
}

// length is the most characters to show of each memory, so that all together take no more than the
// longest that there can be. The room that short ones leave goes to the long.
func (r Recalled) length() int {
	lengths := make([]int, len(r.Memories))
	for i, m := range r.Memories {
		lengths[i] = utf8.RuneCountInString(m.Content)
	}
	slices.Sort(lengths)
	room := MaxContent
	for i, n := range lengths {
		if share := room / (len(lengths) - i); n > share {
			return share
		}
		room -= n
	}
	return MaxContent
}

// ConfirmReply is [Changed] as a tool gives it.
type ConfirmReply struct {
	Memory Excerpt `json:"memory"`
}

// Reply returns the result for a tool.
func (c Changed) Reply() ConfirmReply {
	return ConfirmReply{c.Memory.Excerpt(echoLength)}
}
