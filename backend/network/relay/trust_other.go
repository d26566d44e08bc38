//go:build !darwin && !windows

package egress

// systemAuthorities is empty here, where the system keeps them in bundles.
func systemAuthorities() []byte { return nil }
