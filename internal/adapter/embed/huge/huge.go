// Package huge allocates memory that is about to be filled whole. Where the system has huge pages
// it asks for them: faulting a model in by small ones takes a short command longer than reading it.
package huge

import "unsafe"

const pageSize = 2 << 20

// Slice returns n zero values. T must hold no pointer.
func Slice[T any](n int) []T {
	size := n * int(unsafe.Sizeof(*new(T)))
	if size < pageSize {
		return make([]T, n)
	}
	room := make([]byte, size+pageSize)
	room = room[-uintptr(unsafe.Pointer(&room[0]))%pageSize:][:size]
	advise(room)
	return unsafe.Slice((*T)(unsafe.Pointer(&room[0])), n)
}
