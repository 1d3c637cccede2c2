package bert

import "golang.org/x/sys/cpu"

// wideLanes is how many values AVX-512 takes at a time.
const wideLanes = 2 * lanes

func (t *tile) compute() {
	switch {
	case cpu.X86.HasAVX512 && len(t.states[0])%wideLanes == 0:
		computeAVX512(t)
	case cpu.X86.HasAVX2 && cpu.X86.HasFMA:
		computeAVX2(t)
	default:
		t.computePortable()
	}
}

//go:noescape
func computeAVX2(t *tile)

//go:noescape
func computeAVX512(t *tile)
