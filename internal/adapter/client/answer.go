package client

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// MaxText is the most bytes of one text in an answer. Several clients cut or
// drop anything over 10,000.
const MaxText = 9500

// Answer is what the guard has to say. There is no way to say "allow", which
// in some clients would skip the user's own permission prompt.
type Answer struct {
	Deny     string // at BeforeTool: stop the tool, and tell the model why
	Ask      string // at BeforeTool, if [Event.CanAsk]: have the user decide, and tell them why
	Context  string // for the model, unless [Event.DropsContext]; at Stop only with SendBack
	SendBack string // at Stop: make the agent go on, with this as its prompt
	Notice   string // for the user
}

// Reply prints the answer in c's format, and nothing if it is empty. A notice
// also goes to stderr, since some clients have no other place for one. The
// hook then exits with 0, whatever the answer.
func (c Client) Reply(stdout, stderr io.Writer, e Event, a Answer) error {
	a = a.fit(e)
	if a == (Answer{}) {
		return nil
	}
	if a.Notice != "" {
		fmt.Fprintln(stderr, a.Notice)
	}
	out := json.NewEncoder(stdout)
	out.SetEscapeHTML(false)
	for _, value := range c.Encode(e, a) {
		if len(value) == 0 {
			continue
		}
		if err := out.Encode(value); err != nil {
			return fmt.Errorf("answer %s: %w", c.Title, err)
		}
	}
	return nil
}

// fit leaves at most one text for the model, of the kind that the moment takes.
func (a Answer) fit(e Event) Answer {
	fitted := Answer{Notice: clip(a.Notice)}
	switch {
	case e.Moment == BeforeTool && a.Deny != "":
		fitted.Deny = clip(paragraphs(a.Deny, a.Context))
	case e.Moment == BeforeTool && e.CanAsk && a.Ask != "":
		fitted.Ask, fitted.Context = clip(a.Ask), clip(a.Context)
	case e.Moment == Stop && a.SendBack != "":
		fitted.SendBack = clip(paragraphs(a.SendBack, a.Context))
	case e.Moment != "" && !e.DropsContext:
		fitted.Context = clip(a.Context)
	}
	return fitted
}

func paragraphs(first, second string) string {
	if second == "" {
		return first
	}
	return strings.TrimRight(first, "\n") + "\n\n" + second
}

// clip cuts s to MaxText, at the end of a line if one is near.
func clip(s string) string {
	const mark = "\n… (cut short)"
	if len(s) <= MaxText {
		return s
	}
	s = s[:MaxText-len(mark)]
	if end := strings.LastIndexByte(s, '\n'); end > MaxText/2 {
		s = s[:end]
	}
	return strings.ToValidUTF8(s, "") + mark
}
