package load

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"abumi/bench/measure"
	"abumi/internal/adapter/store/storetest"
)

// usage is what a run cost.
type usage struct {
	every                  time.Duration
	megabytes              []float64 // the server's resident memory, at each sample
	server, database, load time.Duration
}

// watchServer samples until the function that it returns is called.
func watchServer(ctx context.Context, pid int, database *storetest.Server, duration time.Duration) func() usage {
	const samples = 200
	cpu := func() (server, postgres, load time.Duration) {
		return measure.Process(pid).CPU(), measure.Process(database.PID()).FamilyCPU(), measure.Process(os.Getpid()).CPU()
	}
	server, postgres, load := cpu()
	ctx, stop := context.WithCancel(ctx)
	done := make(chan usage)
	go func() {
		u := usage{every: duration / samples}
		for ticks := time.Tick(u.every); ; {
			u.megabytes = append(u.megabytes, float64(measure.Process(pid).Memory())/1e6)
			select {
			case <-ticks:
			case <-ctx.Done():
				done <- u
				return
			}
		}
	}()
	return func() usage {
		stop()
		u := <-done
		u.server, u.database, u.load = cpu()
		u.server, u.database, u.load = u.server-server, u.database-postgres, u.load-load
		return u
	}
}

// slope fits a line to samples, and returns its rise from one to the next.
func slope(samples []float64) float64 {
	var rise, spread float64
	for i, y := range samples {
		x := float64(i) - float64(len(samples)-1)/2
		rise, spread = rise+x*y, spread+x*x
	}
	return rise / max(spread, 1e-9)
}

func (u usage) summary(calls int) string {
	each := func(d time.Duration) float64 { return d.Seconds() * 1000 / float64(calls) }
	m := u.megabytes
	return fmt.Sprintf("The server's memory: %.0f MB at the start, %.0f at the end, %.0f at most; in the second half, %+.1f MB a minute.\n"+
		"CPU for each call: the server %.2f ms, PostgreSQL %.2f ms, the load %.2f ms.\n",
		m[0], m[len(m)-1], slices.Max(m), slope(m[len(m)/2:])/u.every.Minutes(), each(u.server), each(u.database), each(u.load))
}
