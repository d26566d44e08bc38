package port

// InUse reports whether a connection from the computer is open. A nil Sandbox has none.
func (s *Sandbox) InUse() bool { return s != nil && s.carried.Load() > 0 }
