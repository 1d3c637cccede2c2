package cli

import (
	"io"
	"strings"
	"testing"
	"time"
)

func TestACountLeavesItsLineBlank(t *testing.T) {
	var terminal strings.Builder
	seconds, stopped := make(chan time.Time), make(chan struct{})
	go func() {
		seconds <- time.Time{}
		seconds <- time.Time{}
		close(stopped)
	}()
	(&progress{terminal: &terminal}).count("Working", seconds, stopped)
	if want := "\rWorking… 1 s\rWorking… 2 s\r" + strings.Repeat(" ", len("Working… 2 s")) + "\r"; terminal.String() != want {
		t.Errorf("the terminal got %q, want %q", terminal.String(), want)
	}
}

func TestPrintingEndsTheCount(t *testing.T) {
	p := &progress{terminal: io.Discard}
	p.begin("Working")
	if _, err := io.WriteString(endingWriter{io.Discard, p}, "done"); err != nil || p.stop != nil {
		t.Errorf("the count goes on: %v", err)
	}
}
