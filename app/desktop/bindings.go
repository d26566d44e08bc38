//go:build bindings

package desktop

// The Wails CLI runs main before it has built the frontend.
const generatingBindings = true
