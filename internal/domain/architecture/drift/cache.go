package drift

import (
	"slices"

	"abumi/internal/domain/project"
)

// cached returns what compute gave when it was last called with the same inputs,
// or else calls it. compute says whether its answer will hold as long as they do.
func cached[T any](file project.CacheFile, inputs []string, compute func() (value T, lasting bool)) T {
	type entry struct {
		Inputs []string
		Value  T
	}
	var kept entry
	if file.Load(&kept) && slices.Equal(kept.Inputs, inputs) {
		return kept.Value
	}
	value, lasting := compute()
	if lasting {
		file.Save(entry{inputs, value})
	}
	return value
}
