// Package process asks the system about other processes, and runs programs so that none is left behind.
package process

// Parent returns the id of a process's parent, or 0 if it is gone or the system does not tell.
func Parent(pid int) int { return parent(pid) }
