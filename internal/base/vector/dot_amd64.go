package vector

import "golang.org/x/sys/cpu"

func dot(a, b []byte) int32 {
	n := len(a) &^ 31
	if n == 0 || !cpu.X86.HasAVX2 {
		return dotPortable(a, b)
	}
	return dotAVX2(&a[0], &b[:n][0], n) + dotPortable(a[n:], b[n:])
}

// dotAVX2 is dotPortable for n bytes, a positive multiple of 32.
//
//go:noescape
func dotAVX2(a, b *byte, n int) int32
