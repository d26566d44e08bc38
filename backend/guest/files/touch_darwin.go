package files

// Touch does nothing: a guest on macOS runs on the computer itself, whose watchers hear of every edit.
func Touch(string) {}
