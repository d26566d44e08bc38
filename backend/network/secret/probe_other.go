//go:build !linux

package secret

import "context"

// Probe finds nothing amiss: macOS and Windows always have a keyring, and only a call shows whether it is locked.
func (SystemKeyring) Probe(context.Context) error { return nil }
