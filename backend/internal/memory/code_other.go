//go:build !linux

package memory

// unmapCode has nothing to do where a program's own file does not count as its memory.
func unmapCode() {}
