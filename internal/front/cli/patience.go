package cli

import (
	"fmt"
	"sync"
	"time"
)

// working shows on a terminal that work goes on, once it has taken long enough for a person to wonder.
// In a pipe it shows nothing. The work must print nothing until done has been called.
func (a *App) working(what string) (done func()) {
	if !isTerminal(a.Stderr) || a.Host.Getenv("TERM") == "dumb" {
		return func() {}
	}
	stop := make(chan struct{})
	var showing sync.WaitGroup
	showing.Go(func() {
		seconds := time.NewTicker(time.Second)
		defer seconds.Stop()
		for line, n := "", 1; ; n++ {
			select {
			case <-seconds.C:
				line = fmt.Sprintf("%s… %d s", what, n)
				fmt.Fprint(a.Stderr, "\r", line)
			case <-stop:
				if line != "" {
					fmt.Fprintf(a.Stderr, "\r%*s\r", len(line), "")
				}
				return
			}
		}
	})
	return func() {
		close(stop)
		showing.Wait()
	}
}
