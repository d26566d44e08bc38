package sandbox

// Undoable reports whether the sandbox reaches only shared folders, and changes nothing there that no checkpoint holds.
func (s *Sandbox) Undoable() bool {
	record := s.Record()
	return s.Can().Contain && !record.Unprotected && len(record.Unreadable) == 0
}
