package rig

// Cached returns a path in the test cache, which fill makes the first time.
func Cached(name string, fill func(path string) error) (string, error) { return cached(name, fill) }

// Unpacked returns a folder in the test cache with the files of these Debian packages, which are not installed.
func Unpacked(name string, packages ...string) (string, error) { return unpack(name, packages...) }
