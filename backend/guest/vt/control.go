package vt

import (
	"fmt"
)

func (s *Screen) execute(b byte) {
	switch b {
	case '\b':
		s.x = max(0, min(s.x, s.cols-1)-1)
	case '\t':
		s.tab(1, 1)
	case '\n', '\v', '\f':
		s.x, s.shown.rows[s.y].wrapped = min(s.x, s.cols-1), false
		s.lineFeed()
	case '\r':
		s.x = 0
	case 0x0e:
		s.shifted = 1
	case 0x0f:
		s.shifted = 0
	}
}

func (s *Screen) tab(count, step int) {
	for count > 0 && s.x+step >= 0 && s.x+step < s.cols {
		if s.x += step; s.tabs[s.x] {
			count--
		}
	}
}

func (s *Screen) escape(name string) {
	switch name {
	case "7":
		s.shown.saved = s.cursor
	case "8":
		s.restoreCursor()
	case "D":
		s.execute('\n')
	case "E":
		s.x = 0
		s.execute('\n')
	case "H":
		s.tabs[min(s.x, s.cols-1)] = true
	case "M":
		if s.y == s.top {
			s.scrollDown(s.top, 1)
			s.moveBy(0, 0)
		} else {
			s.moveBy(0, -1)
		}
	case "c":
		s.reset()
	case "=", ">":
		s.keypad = name == "="
	case "(0", "(A", "(B", ")0", ")A", ")B":
		s.graphics[name[0]-'('] = name[1] == '0'
	}
}

func (s *Screen) restoreCursor() {
	s.cursor = s.shown.saved
	s.x, s.y = min(s.x, s.cols-1), min(s.y, s.rows-1)
}

// moveBy stops at a margin that it meets.
func (s *Screen) moveBy(right, down int) {
	first, last := 0, s.rows-1
	if s.y >= s.top {
		first = s.top
	}
	if s.y <= s.bottom {
		last = s.bottom
	}
	s.x, s.y = clamp(min(s.x, s.cols-1)+right, 0, s.cols-1), clamp(s.y+down, first, last)
}

func (s *Screen) moveTo(x, y int) {
	if s.x, s.y = min(x, s.cols-1), min(y, s.rows-1); s.origin {
		s.y = min(s.top+y, s.bottom)
	}
}

// line is the cursor's row as programs count it.
func (s *Screen) line() int {
	if s.origin {
		return max(0, s.y-s.top) + 1
	}
	return s.y + 1
}

func clamp(value, least, most int) int { return max(least, min(value, most)) }

func (s *Screen) control(name string) {
	switch n := s.number(0, 1); name {
	case "m":
		s.pen.apply(s.numbers, s.joined)
	case "A":
		s.moveBy(0, -n)
	case "B", "e":
		s.moveBy(0, n)
	case "C", "a":
		s.moveBy(n, 0)
	case "D":
		s.moveBy(-n, 0)
	case "E":
		s.moveBy(-s.cols, n)
	case "F":
		s.moveBy(-s.cols, -n)
	case "G", "`":
		s.x = min(n, s.cols) - 1
	case "H", "f":
		s.moveTo(s.number(1, 1)-1, n-1)
	case "d":
		s.moveTo(s.x, n-1)
	case "I":
		s.tab(n, 1)
	case "Z":
		s.tab(n, -1)
	case "s":
		s.shown.saved = s.cursor
	case "u":
		s.restoreCursor()
	case "r":
		if bottom := min(s.number(1, s.rows), s.rows); n < bottom {
			s.top, s.bottom = n-1, bottom-1
			s.moveTo(0, 0)
		}
	case "n", "c":
		s.answer(name)
	default:
		s.edit(name, n)
	}
}

func (s *Screen) edit(name string, n int) {
	switch kind := s.number(0, 0); name {
	case "J", "?J":
		s.eraseDisplay(kind)
	case "K", "?K":
		s.eraseLine(kind)
	case "X", "@", "P":
		if s.x = min(s.x, s.cols-1); name == "X" {
			s.eraseCells(s.y, s.x, s.x+n)
		} else if name == "@" {
			s.insertCells(n)
		} else {
			s.deleteCells(n)
		}
	case "L", "M":
		if s.y < s.top || s.y > s.bottom {
			return
		}
		if s.x = 0; name == "L" {
			s.scrollDown(s.y, n)
		} else {
			s.scrollUp(s.y, n)
		}
	case "S":
		s.scrollUp(s.top, n)
	case "T":
		s.scrollDown(s.top, n)
	case "b":
		for i := 0; s.lastChar != blank && i < min(n, s.cols*s.rows); i++ {
			s.print(s.lastChar)
		}
	case "g":
		switch kind {
		case 3:
			clear(s.tabs)
		case 0:
			s.tabs[min(s.x, s.cols-1)] = false
		}
	default:
		s.setMode(name)
	}
}

func (s *Screen) eraseLine(kind int) {
	switch kind {
	case 0:
		s.eraseCells(s.y, s.x, s.cols)
	case 1:
		s.eraseCells(s.y, 0, s.x+1)
	case 2:
		s.eraseCells(s.y, 0, s.cols)
	}
}

func (s *Screen) eraseDisplay(kind int) {
	switch s.eraseLine(kind); kind {
	case 0:
		s.eraseRows(s.y+1, s.rows)
	case 1:
		s.eraseRows(0, s.y)
	case 2:
		s.eraseRows(0, s.rows)
	case 3:
		if s.shown == &s.main {
			s.history = history{}
		}
	}
}

// answer replies to the questions that programs wait on, as xterm.js would.
func (s *Screen) answer(name string) {
	switch kind := s.number(0, 0); {
	case s.Answer == nil:
	case name == "c" && kind == 0:
		s.Answer("\x1b[?1;2c")
	case name == "n" && kind == 5:
		s.Answer("\x1b[0n")
	case name == "n" && kind == 6:
		s.Answer(fmt.Sprintf("\x1b[%d;%dR", s.line(), min(s.x+1, s.cols)))
	}
}
