package vt

import (
	"slices"
	"strings"
)

// TakesPastes reports whether the program has asked for pasted text to be marked, as one with an input box does.
func (d *Display) TakesPastes() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Contains(d.screen.switches, modeSwitch{2004, true})
}

// LastWords returns the text of the last rows that have any, as one line.
func (d *Display) LastWords(rows int) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	var lines []string
	for _, row := range d.screen.shown.rows {
		var line []rune
		for _, c := range row.cells {
			if c.char != rightHalf {
				line = append(line, max(c.char, ' '))
			}
		}
		if !row.wrapped {
			line = append(line, ' ')
		}
		if strings.TrimSpace(string(line)) != "" {
			lines = append(lines, string(line))
		}
	}
	return strings.Join(strings.Fields(strings.Join(lines[max(0, len(lines)-rows):], "")), " ")
}
