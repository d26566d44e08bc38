// Package vt follows a terminal's output, so that a viewer who comes later can be shown the same picture.
// It draws for another terminal, never for a person, and so keeps only what that one must be told again.
package vt

import (
	"slices"
	"unicode"

	"golang.org/x/text/width"
)

// The largest size that is followed. A larger terminal works, but is redrawn as if it were this one.
const (
	maxCols = 1000
	maxRows = 500
)

// The characters that are not text.
const (
	blank     rune = 0
	rightHalf rune = -1 // of a wide character
)

type cell struct {
	char  rune
	style *style // shared, and never changed; nil for the default
}

// row holds its cells up to the last that was written.
type row struct {
	cells   []cell
	wrapped bool // its text ran on into the next row
}

type cursor struct {
	x, y     int // x is cols while the next character would wrap
	pen      style
	graphics [2]bool // whether G0 and G1 draw lines
	shifted  int     // which of the two is in use
}

// buffer is the main screen or the alternate one.
type buffer struct {
	rows     []row
	saved    cursor
	keyboard []int // the stack of flags of kitty's keyboard protocol
}

// Screen is the state of one terminal. It is not safe for concurrent use.
type Screen struct {
	// Answer, if set, is given the reply to a question about the terminal, for when there is no viewer to give one.
	Answer func(reply string)

	cols, rows      int
	main, alternate buffer
	shown           *buffer
	cursor
	top, bottom int // the rows that scroll
	tabs        []bool
	lastChar    rune
	ink         *style // the pen, as cells share it
	modes
	history history
	parser
}

// New returns an empty screen.
func New(cols, rows int) *Screen {
	s := &Screen{cols: 80, rows: 24}
	s.reset()
	s.Resize(cols, rows)
	return s
}

func (s *Screen) reset() {
	*s = Screen{Answer: s.Answer, cols: s.cols, rows: s.rows, bottom: s.rows - 1, main: buffer{rows: make([]row, s.rows)}, tabs: defaultTabs()}
	s.shown = &s.main
}

func defaultTabs() []bool {
	tabs := make([]bool, maxCols)
	for x := 8; x < maxCols; x += 8 {
		tabs[x] = true
	}
	return tabs
}

func cellsFor(char rune) int {
	switch {
	case char < 0x300:
		return 1
	case unicode.In(char, unicode.Mn, unicode.Me, unicode.Cf) || char >= 0x1160 && char <= 0x11ff:
		return 0
	}
	if kind := width.LookupRune(char).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// lineDrawing stands for the characters from ` to ~.
var lineDrawing = []rune("◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·")

func (s *Screen) print(char rune) {
	if s.graphics[s.shifted] && char >= '`' && char <= '~' {
		char = lineDrawing[char-'`']
	}
	size := cellsFor(char)
	if size == 0 {
		s.mark(char)
		return
	}
	if s.x+size > s.cols && s.noWrap {
		s.x = s.cols - size
	} else if s.x+size > s.cols {
		line := &s.shown.rows[s.y]
		line.cells, line.wrapped = line.cells[:min(len(line.cells), s.x)], true
		s.x = 0
		s.lineFeed()
	}
	if s.inserting {
		s.insertCells(size)
	}
	line := &s.shown.rows[s.y]
	s.ink = s.pen.shared(s.ink)
	if s.x == len(line.cells) && size == 1 {
		line.cells = append(line.cells, cell{char, s.ink})
	} else {
		line.fill(s.x, s.x+size, cell{rightHalf, s.ink})
		line.cells[s.x].char = char
	}
	s.x, s.lastChar = s.x+size, char
}

// mark adds an accent or the like to the character before the cursor.
func (s *Screen) mark(char rune) {
	cells, x := s.shown.rows[s.y].cells, s.x-1
	if x > 0 && x < len(cells) && cells[x].char == rightHalf {
		x--
	}
	if x < 0 || x >= len(cells) {
		return
	}
	if marked := cells[x].style.value(); len(marked.marks) < 32 {
		marked.marks += string(char)
		cells[x].style = &marked
	}
}

// split blanks a wide character that has one half on each side of x.
func (r *row) split(x int) {
	if x > 0 && x < len(r.cells) && r.cells[x].char == rightHalf {
		r.cells[x-1].char, r.cells[x].char = blank, blank
	}
}

func (r *row) fill(from, to int, with cell) {
	r.split(from)
	r.split(to)
	if with == (cell{}) && to >= len(r.cells) {
		r.cells = r.cells[:min(from, len(r.cells))]
		return
	}
	r.cells = append(r.cells, make([]cell, max(0, to-len(r.cells)))...)
	for x := from; x < to; x++ {
		r.cells[x] = with
	}
}

// erased is what erasing leaves: nothing, on the pen's background.
func (s *Screen) erased() cell { return cell{style: style{back: s.pen.back}.shared(nil)} }

func (s *Screen) eraseCells(y, from, to int) {
	line := &s.shown.rows[y]
	line.fill(from, min(to, s.cols), s.erased())
	line.wrapped = line.wrapped && (to < s.cols || from == s.cols)
}

func (s *Screen) eraseRows(from, to int) {
	for y := from; y < to; y++ {
		s.eraseCells(y, 0, s.cols)
	}
}

func (s *Screen) insertCells(count int) {
	line := &s.shown.rows[s.y]
	count = min(count, s.cols-s.x)
	if line.split(s.x); s.x < len(line.cells) {
		line.cells = slices.Insert(line.cells, s.x, make([]cell, count)...)
		line.fill(s.cols, len(line.cells), cell{})
	}
	line.fill(s.x, s.x+count, s.erased())
}

func (s *Screen) deleteCells(count int) {
	line := &s.shown.rows[s.y]
	count = min(count, s.cols-s.x)
	if line.fill(s.x, s.x+count, cell{}); s.x < len(line.cells) {
		line.cells = slices.Delete(line.cells, s.x, s.x+count)
	}
	s.eraseCells(s.y, s.cols-count, s.cols)
}

func (s *Screen) lineFeed() {
	if s.y != s.bottom {
		s.y = min(s.y+1, s.rows-1)
		return
	}
	if s.shown == &s.main && s.top == 0 {
		s.history.add(s.main.rows, s.cols)
	}
	s.scrollUp(s.top, 1)
}

// scrollUp moves the rows from top to the bottom margin. Those that leave come back empty, so that scrolling allocates nothing.
func (s *Screen) scrollUp(top, count int) {
	rows := s.shown.rows[top : s.bottom+1]
	for range min(count, len(rows)) {
		left := rows[0]
		rows[copy(rows, rows[1:])] = left
		s.eraseRows(s.bottom, s.bottom+1)
	}
}

func (s *Screen) scrollDown(top, count int) {
	rows := s.shown.rows[top : s.bottom+1]
	for range min(count, len(rows)) {
		left := rows[len(rows)-1]
		copy(rows[1:], rows)
		rows[0] = left
		s.eraseRows(top, top+1)
	}
}
