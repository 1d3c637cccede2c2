package cli

import (
	"errors"
	"fmt"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/text"
	"abumi/internal/op"
)

// Print shows a result: as JSON with --json, or else in words.
func (a *App) Print(result op.Result) error {
	if a.JSON {
		return a.PrintJSON(result)
	}
	_, err := fmt.Fprintln(a.Stdout, strings.TrimRight(result.Markdown(), "\n"))
	return err
}

// printOutcome is [App.Print], after which the command fails if its result is a failure.
func (a *App) printOutcome(result op.Result, failed bool) error {
	if err := a.Print(result); err != nil || !failed {
		return err
	}
	return errFailed
}

// PrintJSON shows a value as indented JSON.
func (a *App) PrintJSON(value any) error {
	data, err := op.Marshal(value, true)
	if err != nil {
		return err
	}
	_, err = a.Stdout.Write(append(data, '\n'))
	return err
}

// Say prints a line of talk.
func (a *App) Say(format string, args ...any) { fmt.Fprintf(a.Stderr, format+"\n", args...) }

// describe words an error. Mistakes in files keep their place at the start of the line, where editors look.
func describe(err error) string {
	if mistakes, ok := errors.AsType[diag.List](err); ok && err.Error() == mistakes.Error() {
		return fmt.Sprintf("%s\nabumi: %s to mend", mistakes, text.Count(len(mistakes), "mistake"))
	}
	return "abumi: " + err.Error()
}
