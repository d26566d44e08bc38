//go:build !linux && !windows

package watch

// openSource has no events to offer: kqueue would hold a descriptor for each file, and FSEvents needs cgo.
func openSource(*watcher) source { return nil }
