//go:build !linux

package gitguard

import "os"

// notifier watches nothing here, so every folder is polled: kqueue would hold
// a descriptor for each file, and Windows a lock on each folder.
type notifier struct{}

func newNotifier() *notifier                     { return nil }
func (*notifier) add(*os.File) int               { return 0 }
func (*notifier) remove(int)                     {}
func (*notifier) drain(func(int)) (overrun bool) { return false }
func (*notifier) close()                         {}
