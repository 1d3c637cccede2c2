package measure

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// Process is the id of one that is running. Only Linux tells of it; elsewhere its figures are 0.
type Process int

// The fields of /proc/PID/stat, counted from the one after the name.
const (
	parent              = 1
	firstTime, lastTime = 11, 14 // its own user and system time, and those of the children that have ended
	residentPages       = 21
)

func (p Process) stat() (fields [residentPages + 1]int64) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p))
	words := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	for i := range min(len(words), len(fields)) {
		fields[i], _ = strconv.ParseInt(words[i], 10, 64)
	}
	return fields
}

// CPU returns the time that it and its ended children have used.
func (p Process) CPU() (total time.Duration) {
	const tick = 10 * time.Millisecond
	stat := p.stat()
	for _, ticks := range stat[firstTime : lastTime+1] {
		total += time.Duration(ticks) * tick
	}
	return total
}

// FamilyCPU adds that of its live children.
func (p Process) FamilyCPU() time.Duration {
	total := p.CPU()
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if other, err := strconv.Atoi(entry.Name()); err == nil && Process(other).stat()[parent] == int64(p) {
			total += Process(other).CPU()
		}
	}
	return total
}

// Memory returns its resident bytes.
func (p Process) Memory() int64 { return p.stat()[residentPages] * int64(os.Getpagesize()) }
