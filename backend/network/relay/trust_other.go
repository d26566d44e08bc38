//go:build !darwin && !windows

package relay

// systemAuthorities is empty here, where the system keeps them in bundles.
func systemAuthorities() []byte { return nil }
