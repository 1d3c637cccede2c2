package diagram

import (
	"strings"
	"unicode"

	"abumi/internal/base/text"
)

// Sizes, in pixels.
const (
	boxWidth    = 196
	boxPadding  = 12
	figureWidth = 14
	headingSize = 14
	headingStep = 18
	smallSize   = 11
	smallStep   = 15
	footerStep  = 27
	captionRoom = 150
	mostCaption = 16 // with more captions than this, none is drawn
)

// measure breaks each box's and link's text into lines, and gives all boxes the height of the fullest.
func (v *View) measure() {
	const room, bold = boxWidth - 2*boxPadding, 1.1
	height := 0.0
	for _, b := range v.Boxes {
		about := b.element.Description
		if b.element == v.focus && len(v.focus.Children) > 0 {
			about = "The files that none of its parts has"
		}
		beside := 0.0
		if b.figure() != "" {
			beside = figureWidth
		}
		b.heading = wrap(b.Title, (room-beside)/(headingSize*bold), 2)
		b.about = wrap(about, room/smallSize, 3-len(b.heading))
		height = max(height, boxPadding+float64(len(b.heading)*headingStep+len(b.about)*smallStep)+footerStep+4)
	}
	for _, b := range v.Boxes {
		b.Width, b.Height = boxWidth, height
	}
	var described []*Link
	for _, l := range v.Links {
		if l.Description != "" {
			described = append(described, l)
		}
	}
	if len(described) > mostCaption {
		return
	}
	for _, l := range described {
		l.caption = wrap(l.Description, captionRoom/smallSize, 2)
		for _, line := range l.caption {
			l.label.Width, l.label.Height = max(l.label.Width, ems(line)*smallSize+8), l.label.Height+smallStep
		}
	}
}

// ems returns the most that a text takes in the usual sans-serif fonts, as a multiple of their size.
func ems(s string) float64 {
	sum := 0.0
	for _, r := range s {
		switch {
		case strings.ContainsRune(" iljI.,:;'|!·", r):
			sum += 0.32
		case strings.ContainsRune("ftr-()/", r):
			sum += 0.42
		case strings.ContainsRune("mwMW@%…", r) || text.Width(string(r)) == 2:
			sum += 1.02
		case unicode.IsUpper(r) || r > unicode.MaxLatin1:
			sum += 0.76
		default:
			sum += 0.63
		}
	}
	return sum
}

// wrap breaks a text into at most so many lines of at most room ems. If that cuts it, it ends in an ellipsis.
func wrap(s string, room float64, most int) (lines []string) {
	const longest = 400 // no box shows more
	for rest := []rune(text.Line(text.Clip(s, longest))); len(rest) > 0 && len(lines) < most; {
		last, fit, used := len(lines) == most-1, 0, 0.0
		if ems(string(rest)) <= room {
			return append(lines, string(rest))
		} else if last {
			used = ems("…")
		}
		for used += ems(string(rest[0])); used <= room; used += ems(string(rest[fit])) {
			fit++
		}
		if last {
			return append(lines, strings.TrimSpace(string(rest[:fit]))+"…")
		}
		cut := fit
		for cut > fit/3 && !mayBreak(rest[cut-1], rest[cut]) {
			cut--
		}
		if cut == fit/3 {
			cut = fit
		}
		lines, rest = append(lines, strings.TrimSpace(string(rest[:cut]))), []rune(strings.TrimSpace(string(rest[cut:])))
	}
	return lines
}

func mayBreak(before, after rune) bool {
	wide := text.Width(string(before)) == 2 && !strings.ContainsRune("、。，．」）ー", after)
	return wide || after == ' ' || strings.ContainsRune(" -_/.", before) || unicode.IsLower(before) && unicode.IsUpper(after)
}
