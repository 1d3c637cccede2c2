package bert

import "golang.org/x/sys/cpu"

func (t *tile) compute() {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		computeAVX2(t)
	} else {
		t.computePortable()
	}
}

//go:noescape
func computeAVX2(t *tile)
