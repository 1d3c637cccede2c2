package traces

import (
	"cmp"
	"strings"
	"time"

	"abumi/internal/domain/oversight/settings"
	"abumi/internal/domain/project"
)

// limits says how much of a project's traces is kept.
type limits struct {
	age   time.Duration
	bytes int64
}

// tracing returns the settings as far as they can be read. The checkpoints tell the user of their mistakes.
func tracing(host *project.Host) (_ settings.Tracing, whole bool) {
	home, err := host.Home()
	if err != nil {
		return settings.Tracing{Off: true}, false
	}
	s, err := settings.Load(home)
	return s.Traces, err == nil
}

func turnedOff(host *project.Host) bool {
	if strings.EqualFold(strings.TrimSpace(host.Getenv("ABUMI_TRACE")), "off") {
		return true
	}
	t, _ := tracing(host)
	return t.Off
}

func limitsOf(host *project.Host) limits {
	const day, century, terabyte = 24 * time.Hour, 36_500, 1 << 20
	t, whole := tracing(host)
	days := 30
	if !whole {
		days = century // a slip in the file must not remove what the user meant to keep
	}
	return limits{
		age:   time.Duration(min(cmp.Or(max(t.KeepDays, 0), days), century)) * day,
		bytes: int64(min(cmp.Or(max(t.MaxMegabytes, 0), 256), terabyte)) << 20,
	}
}
