package terminal

// InForeground is true, as a console has no background jobs.
func InForeground() bool { return true }
