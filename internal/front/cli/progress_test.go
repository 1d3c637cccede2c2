package cli

import (
	"context"
	"errors"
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

func TestAnInterruptEndsAnInterviewWithoutAFile(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	keyboard, typing := io.Pipe()
	defer typing.Close()
	go func() {
		_, _ = io.WriteString(typing, "Small shops come first.\n")
		interrupt()
	}()
	if _, err := interview(ctx, &App{Stdin: keyboard, Stderr: io.Discard}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
