package cli

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/login"
)

func loginCommand(app *App) *cobra.Command {
	var request login.Request
	cmd := &cobra.Command{
		Use:   "login [URL]",
		Short: "Join a team server, to share sessions, memory, alerts and changes",
		Long: "Join a team server. The key is read from a prompt or from standard input, and kept for your eyes only.\n" +
			"The server's projects use it from then on, and your others stay local. With no URL, check the latest login and learn of new projects.",
		Example: "  abumi login https://abumi.example.com\n  abumi login https://abumi.example.com < key.txt\n  abumi login --project shop",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 { // the usual message would repeat the key
				return fault.Invalid.Errorf("give the address alone: the key is asked for, so that it stays out of your shell's history")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := app.Project()
			if err != nil {
				return err
			}
			if len(args) == 1 {
				request.Address = args[0]
			}
			request.Key = func() (string, error) { return readKey(cmd.Context(), app) }
			joined, err := login.In(cmd.Context(), p, request)
			if err != nil {
				return err
			}
			return app.Print(joined)
		},
	}
	cmd.Flags().StringVar(&request.Project, "project", "", "the server's `ID` for this clone, if its record has none")
	cmd.Flags().BoolVar(&request.AllowHTTP, "allow-http", false, "send the key unencrypted, on a network that you trust")
	return cmd
}

// readKey reads one line, which a terminal does not show.
func readKey(ctx context.Context, app *App) (string, error) {
	const longest = 4096
	if !isTerminal(app.Stdin) {
		data, err := io.ReadAll(io.LimitReader(app.Stdin, longest))
		return string(text.Decode(data)), err
	}
	fd := int(app.Stdin.(*os.File).Fd())
	state, err := term.GetState(fd)
	if err != nil {
		return "", fmt.Errorf("read the key: %w", err)
	}
	fmt.Fprint(app.Stderr, "Key: ")
	defer fmt.Fprintln(app.Stderr)
	typed := make(chan []byte, 1)
	go func() {
		key, _ := term.ReadPassword(fd) // what was not read is no key, which the caller says
		typed <- key
	}()
	select {
	case key := <-typed:
		return string(key), nil
	case <-ctx.Done():
		_ = term.Restore(fd, state) // the echo is still off
		return "", ctx.Err()
	}
}
