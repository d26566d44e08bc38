package process

// BootID is empty: Windows has no documented one, and its Podman machine tells that it is off.
func BootID() string { return "" }
