package alert

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"abumi/internal/base/cachefile"
	"abumi/internal/domain/project"
)

func waitingDir(p *project.Project) string { return filepath.Join(p.CacheDir(), "alerts") }

// Defer leaves alerts for the next [Save], without trying the store.
func Defer(p *project.Project, alerts []Alert) error {
	if len(alerts) == 0 || p.CacheDir() == "" {
		return nil
	}
	data, err := json.Marshal(alerts)
	if err != nil {
		return err
	}
	return cachefile.Write(filepath.Join(waitingDir(p), NewID()+".json"), data)
}

// SendWaiting is [Save] for all that wait, however many calls that takes.
func SendWaiting(ctx context.Context, p *project.Project) error {
	for last := ""; ; {
		_, files := readWaiting(p)
		if len(files) == 0 || files[0] == last { // one that cannot be removed has been sent
			return nil
		}
		if err := Save(ctx, p, nil); err != nil {
			return err
		}
		last = files[0]
	}
}

// readWaiting reads about one batch. It passes over a file that another process has just taken.
func readWaiting(p *project.Project) (alerts []Alert, files []string) {
	if p.CacheDir() == "" {
		return nil, nil
	}
	entries, _ := os.ReadDir(waitingDir(p))
	for _, entry := range entries {
		if len(alerts) >= BatchSize {
			break
		}
		var some []Alert
		file := filepath.Join(waitingDir(p), entry.Name())
		if data, err := os.ReadFile(file); err == nil && filepath.Ext(file) == ".json" && json.Unmarshal(data, &some) == nil {
			alerts, files = append(alerts, some...), append(files, file)
		}
	}
	return alerts, files
}
