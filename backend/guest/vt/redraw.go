package vt

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"

	"paddock/backend/text/ansi"
)

// Redraw returns the output that brings an empty terminal of the same size to this state, history included.
// It asks that terminal nothing, and rings no bell.
func (s *Screen) Redraw() []byte {
	out := slices.Concat(s.history.pages...)
	rows := s.main.rows
	if len(out) > 0 && !bytes.HasSuffix(out, []byte("\n")) {
		out = append(out, "\r\n"...) // at another width, the rest of that line would push the rows down
	}
	for y := range rows {
		if out = appendCells(out, rows[y].cells); y < len(rows)-1 && !runsOn(rows[y:], s.cols) {
			out = append(out, "\r\n"...)
		}
	}
	out = s.main.appendState(out)
	if s.shown == &s.alternate {
		// This saves the cursor that appendState has just set, and erases with its background.
		out = append(out, "\x1b[?1049h\x1b[m\x1b(B\x1b)B\x0f\x1b[2J"...)
		for y, line := range s.alternate.rows {
			if y == 0 || !runsOn(s.alternate.rows[y-1:], s.cols) {
				out = fmt.Appendf(out, "\x1b[%dH", y+1)
			}
			out = appendCells(out, line.cells)
		}
		out = s.alternate.appendState(out)
	}
	return append(s.appendModes(s.appendCursor(s.appendLayout(out))), s.pending...)
}

func appendCells(out []byte, cells []cell) []byte {
	var current *style
	for _, c := range cells {
		if c.char == rightHalf {
			continue
		}
		if c.style != current {
			out, current = c.style.value().appendTo(out), c.style
		}
		if out = utf8.AppendRune(out, max(c.char, ' ')); current != nil && c.char != blank {
			out = append(out, current.marks...)
		}
	}
	if current != nil {
		out = append(out, "\x1b[m"...)
	}
	return out
}

// appendState sets what each of the two screens has for itself, and leaves the cursor as it was saved.
func (b *buffer) appendState(out []byte) []byte {
	for _, flags := range b.keyboard {
		out = fmt.Appendf(out, "\x1b[>%du", flags)
	}
	out = fmt.Appendf(out, "\x1b[%d;%dH", b.saved.y+1, b.saved.x+1)
	return append(b.saved.appendPen(out), "\x1b7"...)
}

func (c cursor) appendPen(out []byte) []byte {
	sets := map[bool]byte{false: 'B', true: '0'}
	return append(c.pen.appendTo(out), ansi.Escape, '(', sets[c.graphics[0]], ansi.Escape, ')', sets[c.graphics[1]], byte(0x0f-c.shifted))
}

// appendLayout sets the tab stops and the margins, each of which moves the cursor.
func (s *Screen) appendLayout(out []byte) []byte {
	if !slices.Equal(s.tabs, defaultTabs()) {
		out = append(out, "\x1b[3g"...)
		for x, stop := range s.tabs[:s.cols] {
			if stop {
				out = fmt.Appendf(out, "\x1b[%dG\x1bH", x+1)
			}
		}
	}
	if s.top > 0 || s.bottom < s.rows-1 {
		out = fmt.Appendf(out, "\x1b[%d;%dr", s.top+1, s.bottom+1)
	}
	if s.origin {
		out = append(out, "\x1b[?6h"...)
	}
	return out
}

func (s *Screen) appendCursor(out []byte) []byte {
	x, cells := s.x, s.shown.rows[s.y].cells
	if x < s.cols {
		return s.appendPen(fmt.Appendf(out, "\x1b[%d;%dH", s.line(), x+1))
	}
	// Only printing the last character again leaves the cursor about to wrap.
	cells = slices.Concat(cells, make([]cell, s.cols-len(cells)))
	if x--; cells[x].char == rightHalf {
		x--
	}
	out = cursor{}.appendPen(fmt.Appendf(out, "\x1b[%d;%dH", s.line(), x+1))
	return s.appendPen(appendCells(out, cells[x:]))
}
