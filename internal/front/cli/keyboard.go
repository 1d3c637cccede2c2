package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"abumi/internal/base/fault"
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

// ask returns the line that answers a prompt, or "" past the end of input.
func (a *App) ask(ctx context.Context, prompt string) (string, error) {
	if a.typed == nil {
		a.typed = bufio.NewScanner(a.Stdin)
	}
	fmt.Fprint(a.Stderr, prompt)
	return await(ctx, func() (string, error) {
		if !a.typed.Scan() && a.typed.Err() != nil {
			return "", fault.Invalid.Errorf("read the answer: %w: give one line of at most 64 KB", a.typed.Err())
		}
		return strings.TrimSpace(a.typed.Text()), nil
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
	secret, err := await(ctx, func() ([]byte, error) { return term.ReadPassword(fd) })
	return string(secret), err
}

// readInput returns standard input, up to limit bytes.
func (a *App) readInput(ctx context.Context, limit int64) ([]byte, error) {
	if isTerminal(a.Stdin) {
		a.Say("Reading what you type, up to Ctrl-D.")
	}
	data, err := await(ctx, func() ([]byte, error) { return io.ReadAll(io.LimitReader(a.Stdin, limit)) })
	if err != nil {
		return nil, fmt.Errorf("read standard input: %w", err)
	}
	return data, nil
}

// await lets an interrupt end the wait for a read, which cannot itself be cancelled.
func await[T any](ctx context.Context, read func() (T, error)) (T, error) {
	var value, none T
	failed := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		failed <- err
	}()
	select {
	case err := <-failed:
		return value, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
