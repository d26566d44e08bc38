package guest

// A guest on macOS runs on the computer itself, whose watchers hear of every edit.
func touch(string) {}
