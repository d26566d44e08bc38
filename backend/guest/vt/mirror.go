package vt

// DropHistory leaves the rows that have scrolled off so far out of the next Redraw, for a terminal that has them already.
func (s *Screen) DropHistory() { s.history = history{} }

// InSequence reports whether the output so far ends within a sequence or a character, which other output would break.
func (s *Screen) InSequence() bool { return len(s.pending) > 0 }
