package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"abumi/internal/base/text"
)

// isTerminal reports whether a person is at the other end of one of the app's streams.
func isTerminal(stream any) bool {
	if w, ok := stream.(endingWriter); ok {
		stream = w.stream
	}
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// attended reports whether a person is there to see a question and answer it.
func (a *App) attended() bool { return !a.JSON && isTerminal(a.Stdin) && isTerminal(a.Stderr) }

// ask returns the line that answers a prompt, or "" past the end of input. It fails only if ctx ends first.
func (a *App) ask(ctx context.Context, prompt string) (string, error) {
	if a.typed == nil {
		a.typed = bufio.NewReader(a.Stdin)
	}
	fmt.Fprint(a.Stderr, prompt)
	return await(ctx, func() string {
		line, _ := a.typed.ReadString('\n')
		return strings.TrimSpace(line)
	})
}

// confirm asks a question whose usual answer is no.
func (a *App) confirm(ctx context.Context, question string) (bool, error) {
	answer, err := a.ask(ctx, question+" [y/N] ")
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes"), err
}

// askSecret reads a line that a terminal does not show.
func (a *App) askSecret(ctx context.Context, prompt string) (string, error) {
	if !isTerminal(a.Stdin) {
		const longest = 4096
		data, err := a.readInput(ctx, longest)
		return string(text.Decode(data)), err
	}
	fd := int(a.Stdin.(*os.File).Fd())
	state, err := term.GetState(fd)
	if err != nil {
		return "", fmt.Errorf("read from the terminal: %w", err)
	}
	defer func() { _ = term.Restore(fd, state) }() // after an interrupt, the echo is still off
	fmt.Fprint(a.Stderr, prompt)
	defer fmt.Fprintln(a.Stderr)
	return await(ctx, func() string {
		secret, _ := term.ReadPassword(fd) // what was not read is no key, which the caller says
		return string(secret)
	})
}

// readInput returns standard input, up to limit bytes.
func (a *App) readInput(ctx context.Context, limit int64) ([]byte, error) {
	if isTerminal(a.Stdin) {
		a.Say("Reading what you type, up to Ctrl-D.")
	}
	var data []byte
	failure, err := await(ctx, func() (err error) {
		data, err = io.ReadAll(io.LimitReader(a.Stdin, limit))
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case failure != nil:
		return nil, fmt.Errorf("read standard input: %w", failure)
	}
	return data, nil
}

// await lets an interrupt end the wait for a read, which cannot itself be cancelled.
func await[T any](ctx context.Context, read func() T) (value T, err error) {
	done := make(chan T, 1)
	go func() { done <- read() }()
	select {
	case value = <-done:
		return value, nil
	case <-ctx.Done():
		return value, ctx.Err()
	}
}
