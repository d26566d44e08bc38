package vt

import "slices"

// Resize wraps the main screen's lines anew, and cuts the alternate one, whose program draws it again. A size of 0 changes nothing.
func (s *Screen) Resize(cols, rows int) {
	if cols <= 0 || rows <= 0 {
		return
	}
	if cols, rows = clamp(cols, 2, maxCols), min(rows, maxRows); cols == s.cols && rows == s.rows {
		return
	}
	at := &s.cursor
	if s.shown == &s.alternate {
		at = &s.main.saved
		s.alternate.rows = withCount(s.alternate.rows, rows)
		for y := range s.alternate.rows {
			s.alternate.rows[y].fill(cols, maxCols, cell{})
		}
	}
	lines := s.main.rows
	if at.y = min(at.y, len(lines)-1); cols != s.cols {
		lines = rewrap(lines, s.cols, cols, at)
	}
	// Empty rows go first, then rows above the cursor, and only then text below it.
	for len(lines) > at.y+1 && len(lines[len(lines)-1].cells) == 0 {
		lines = lines[:len(lines)-1]
	}
	for ; len(lines) > rows && at.y > 0; at.y-- {
		s.history.add(lines, cols)
		lines = lines[1:]
	}
	s.main.rows = withCount(lines, rows)
	s.cols, s.rows, s.top, s.bottom = cols, rows, 0, rows-1
	s.x, s.y = min(s.x, cols-1), min(s.y, rows-1)
}

func withCount(rows []row, count int) []row {
	kept := make([]row, count)
	copy(kept, rows)
	return kept
}

// rewrap joins wrapped rows and breaks them at another width. The cursor stays with its character.
func rewrap(rows []row, before, after int, at *cursor) (wrapped []row) {
	was := *at
	var line []cell
	offset := -1 // of the cursor in line
	for y := range rows {
		if y == was.y {
			offset = len(line) + was.x
		}
		if line = append(line, rows[y].cells...); runsOn(rows[y:], before) {
			continue
		}
		for more := true; more; {
			end := min(len(line), after)
			if more = end < len(line); more && line[end].char == rightHalf {
				end--
			}
			if offset >= 0 && (offset < end || !more) {
				at.x, at.y, offset = offset, len(wrapped), -1
			}
			wrapped = append(wrapped, row{slices.Clone(line[:end]), more})
			line, offset = line[end:], offset-end
		}
	}
	return wrapped
}
