package load

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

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
		return cpuOf(pid), cpuOfFamily(database.PID()), cpuOf(os.Getpid())
	}
	server, postgres, load := cpu()
	ctx, stop := context.WithCancel(ctx)
	done := make(chan usage)
	go func() {
		u := usage{every: duration / samples}
		for ticks := time.Tick(u.every); ; {
			u.megabytes = append(u.megabytes, float64(statOf(pid)[residentPages])*float64(os.Getpagesize())/1e6)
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

// The fields of /proc/PID/stat, counted from the one after the name.
const (
	parent              = 1
	firstTime, lastTime = 11, 14 // its own user and system time, and those of the children that have ended
	residentPages       = 21
)

func statOf(pid int) (fields [residentPages + 1]int64) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	words := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	for i := range min(len(words), len(fields)) {
		fields[i], _ = strconv.ParseInt(words[i], 10, 64)
	}
	return fields
}

// cpuOf returns the time that a process and its ended children have used.
func cpuOf(pid int) (total time.Duration) {
	const tick = 10 * time.Millisecond
	stat := statOf(pid)
	for _, ticks := range stat[firstTime : lastTime+1] {
		total += time.Duration(ticks) * tick
	}
	return total
}

// cpuOfFamily adds that of its live children.
func cpuOfFamily(pid int) time.Duration {
	total := cpuOf(pid)
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if other, err := strconv.Atoi(entry.Name()); err == nil && statOf(other)[parent] == int64(pid) {
			total += cpuOf(other)
		}
	}
	return total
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
