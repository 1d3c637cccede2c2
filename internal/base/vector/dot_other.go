//go:build !amd64

package vector

func dot(a, b []byte) int32 { return dotPortable(a, b) }
