package guest

// Opener is the name under which the guest offers an address to the person.
const Opener = "xdg-open"

// OpenURL offers an address to the person.
func OpenURL([]string) error { return nil }
