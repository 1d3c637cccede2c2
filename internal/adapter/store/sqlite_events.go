package store

import (
	"bytes"
	"context"
	"io"
	"os"
	"time"

	"abumi/internal/base/parallel"
)

// On one machine, events are lines in a file beside the database. Only a watcher makes
// the file and whoever finds it full removes it, so with nobody watching an event
// costs one failed open.
const (
	fullEventFile = 256 << 10
	eventPoll     = 100 * time.Millisecond
)

func (s sqliteFile) eventFile() string { return s.where + "-events" }

func (s sqliteFile) publish(events []Event) {
	file, err := os.OpenFile(s.eventFile(), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return
	}
	var lines []byte
	for _, e := range events {
		lines = e.appendLine(lines)
	}
	_, err = file.Write(lines)
	size, _ := file.Seek(0, io.SeekEnd)
	if file.Close() != nil || err != nil || size > fullEventFile {
		_ = os.Remove(s.eventFile()) // which tells the watchers that they have missed something
	}
}

func (s sqliteFile) watch(ctx context.Context, hear func(Event)) {
	offset := int64(-1)
	for live := true; live; live = parallel.Pause(ctx, eventPoll) {
		offset = s.hearFrom(offset, hear)
	}
}

// hearFrom reads the events past an offset and returns the next. From -1 it starts at the end.
func (s sqliteFile) hearFrom(offset int64, hear func(Event)) int64 {
	if offset < 0 {
		file, err := os.OpenFile(s.eventFile(), os.O_RDONLY|os.O_CREATE, 0o600)
		if err != nil {
			return -1
		}
		defer file.Close()
		if offset, err = file.Seek(0, io.SeekEnd); err != nil {
			return -1
		}
		hear(Event{})
		return offset
	}
	file, err := os.Open(s.eventFile())
	if err != nil {
		return s.hearFrom(-1, hear)
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil || size < offset {
		return s.hearFrom(-1, hear)
	}
	lines := make([]byte, size-offset)
	n, _ := file.ReadAt(lines, offset)
	lines = lines[:bytes.LastIndexByte(lines[:n], '\n')+1]
	hearLines(string(lines), hear)
	return offset + int64(len(lines))
}
