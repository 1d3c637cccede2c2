package bert

func (t *tile) compute() { computeNEON(t) }

//go:noescape
func computeNEON(t *tile)
