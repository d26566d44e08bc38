//go:build !linux

package checkpoint

// Watch needs events that are queued before the write returns, which only Linux promises.
type Watch struct{}

// NewWatch returns nil.
func NewWatch() *Watch { return nil }

func (*Watch) add(dir) {}

// Works is false.
func (*Watch) Works() bool { return false }

// Touched is true.
func (*Watch) Touched() bool { return true }

// Close does nothing.
func (*Watch) Close() {}
