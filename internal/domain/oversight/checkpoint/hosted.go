package checkpoint

import (
	"path/filepath"
	"sync/atomic"
	"time"

	"abumi/internal/core/tree"
	"abumi/internal/domain/oversight/settings"
	"abumi/internal/domain/project"
)

// reading is layers, with what they were read from.
type reading struct {
	*layers
	checkout tree.Tree
	stamp    tree.Stamp // of the settings
	at       time.Time
}

// hostedLayers is [load] for a server's clone, whose files never change, so that its calls share one reading.
func hostedLayers(p *project.Project) *layers {
	const trusted = time.Second // a stamp can miss a change that closely follows another
	type key struct{ guest bool }
	kept := project.KeepFor(p, key{p.Guest != nil}, func() *atomic.Pointer[reading] { return new(atomic.Pointer[reading]) })
	home, _ := p.Home() // a server has one
	now := reading{checkout: p.Tree, stamp: tree.StatFile(filepath.Join(home, settings.File)), at: time.Now()}
	if last := kept.Load(); last != nil && last.checkout == now.checkout && last.stamp == now.stamp && now.at.Sub(last.at) < trusted {
		return last.layers
	}
	now.layers = load(p, nil)
	kept.Store(&now)
	return now.layers
}
