// Package logout lets a logout, a restart or a shutdown go ahead. On macOS, Wails answers each request to
// quit with "cancel" before it asks Paddock, and that calls the logout off. Importing this package mends it.
package logout

import "slices"

// reasons are macOS's codes for log out, restart and shut down, each with and without a question, and for quitting all apps.
var reasons = []string{"logo", "rlgo", "rrst", "rest", "rsdn", "shut", "quia"}

// EndsSession reports whether a request to quit is that system's own, by its reason. One from the Dock has none.
// The window then ends with no question, which loses nothing: the service has all state.
func EndsSession(goos string, reason uint32) bool {
	code := []byte{byte(reason >> 24), byte(reason >> 16), byte(reason >> 8), byte(reason)}
	return goos == "darwin" && slices.Contains(reasons, string(code))
}
