//go:build !linux && !darwin

package process

func parent(int) int { return 0 }
