package rig

// Cached returns a path in the test cache, which fill makes the first time.
func Cached(name string, fill func(path string) error) (string, error) { return cached(name, fill) }
