package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Event says that something changed, and no more: whoever cares reads it again.
type Event struct {
	Project string `json:"-"`
	Topic   Topic  `json:"topic"`
	ID      string `json:"id,omitempty"` // empty if several changed
}

// Topic is a kind of thing that changes.
type Topic string

// The topics.
const (
	Sessions  Topic = "sessions"
	Memory    Topic = "memory"
	Changes   Topic = "changes"
	Alerts    Topic = "alerts"
	Questions Topic = "questions"
	Runs      Topic = "runs"
	Traces    Topic = "traces"
	Record    Topic = "record"
)

// Announce tells every process that watches the store of a change. Inside a Write, they
// hear only if it commits. It is a hint: a process killed just after its commit tells nobody.
func (p Project) Announce(ctx context.Context, topic Topic, id string) error {
	const longestID = 200
	if len(id) > longestID {
		id = ""
	}
	event := Event{Project: p.ID, Topic: topic, ID: id}
	if w := p.writeIn(ctx); w != nil {
		w.events.add(event)
	} else {
		p.engine.publish([]Event{event})
	}
	return nil
}

// Watch calls hear for what any process announces, within half a second, until ctx ends.
// An event without a project or a topic says that some may have been missed. The first
// is always such a one, and another follows each time that the database comes back.
func (s *Store) Watch(ctx context.Context, hear func(Event)) error {
	s.engine.watch(ctx, hear)
	return nil
}

// batch gathers events, each once. Past a few of a project's topic, one stands for all.
type batch []Event

func (b *batch) add(event Event) {
	const mostAlike = 32
	several := Event{Project: event.Project, Topic: event.Topic}
	alike := func(e Event) bool { return e.Project == event.Project && e.Topic == event.Topic }
	count := 0
	for _, e := range *b {
		if e == event || e == several {
			return
		}
		if alike(e) {
			count++
		}
	}
	if count == mostAlike {
		*b, event = slices.DeleteFunc(*b, alike), several
	}
	*b = append(*b, event)
}

// appendLine adds the event as one line of text.
func (e Event) appendLine(lines []byte) []byte {
	return fmt.Appendf(lines, "%q %q %q\n", e.Project, e.Topic, e.ID)
}

// hearLines undoes [Event.appendLine]. A line that cannot be read is an event missed.
func hearLines(lines string, hear func(Event)) {
	for line := range strings.Lines(lines) {
		var e Event
		if _, err := fmt.Sscanf(line, "%q %q %q", &e.Project, &e.Topic, &e.ID); err != nil {
			e = Event{}
		}
		hear(e)
	}
}
