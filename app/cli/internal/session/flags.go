package session

// Given reports whether the command that runs has that flag, and the person gave it.
func (c *Session) Given(name string) bool { return c.Flags != nil && c.Flags.Changed(name) }

// Flag returns the value of a flag that was given, and otherwise the empty string.
func (c *Session) Flag(name string) string {
	if !c.Given(name) {
		return ""
	}
	return c.Flags.Lookup(name).Value.String()
}
