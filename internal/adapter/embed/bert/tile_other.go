//go:build !amd64 && !arm64

package bert

func (t *tile) compute() { t.computePortable() }
