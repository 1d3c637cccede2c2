package cli

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"abumi/internal/base/fault"
)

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

func TestAnEndlessAnswerIsRefused(t *testing.T) {
	endless := strings.NewReader(strings.Repeat("x", 1<<20))
	if _, err := interview(t.Context(), &App{Stdin: endless, Stderr: io.Discard}); fault.KindOf(err) != fault.Invalid || endless.Len() == 0 {
		t.Errorf("got %v, with %d bytes unread", err, endless.Len())
	}
}
