package checkpoint

// Filter says what a scan leaves out for one sandbox's sake. Its paths are relative, with slashes.
// A nil Filter, like a nil function in one, leaves out nothing. The functions are called from several goroutines.
type Filter struct {
	// Key must change whenever an answer changes for a file that has not, since a scan asks only about what has.
	Key string
	// Hidden is true of what the sandbox can neither read nor change.
	Hidden func(path string) bool
	// Private is true of a folder in whose place the sandbox has its own.
	Private func(path string) bool
}

func (f *Filter) key() string {
	if f == nil {
		return ""
	}
	return f.Key
}

func (f *Filter) isPrivate(path string) bool { return f != nil && f.Private != nil && f.Private(path) }

func (f *Filter) hides(path string) bool { return f != nil && f.Hidden != nil && f.Hidden(path) }
