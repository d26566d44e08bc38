package vt

import (
	"unicode/utf8"

	"paddock/backend/text/ansi"
)

// What is longer than this, such as an image, is followed to its end but not kept.
const maxSequence = 1024

// parser cuts output into characters and sequences, wherever the writes end.
type parser struct {
	state   ansi.State
	pending []byte // the unfinished one
	numbers []int
	joined  []bool // whether each number follows a colon
}

// Write follows more output.
func (s *Screen) Write(output []byte) (int, error) {
	for _, b := range output {
		if b >= ' ' && b < 0x7f && len(s.pending) == 0 {
			s.print(rune(b))
		} else {
			s.step(b)
		}
	}
	return len(output), nil
}

func (s *Screen) step(b byte) {
	was := s.state
	s.state = was.Next(b)
	switch {
	case b == ansi.Escape, ansi.IsControl(b) && s.state != was: // it ends a string, and cuts off any other sequence
		if title, found := titleIn(s.pending); found {
			s.title = title
		}
		if s.pending = s.pending[:0]; b == ansi.Escape {
			s.keep(b)
		}
	case was == ansi.InString:
		s.keep(b)
	case ansi.IsControl(b):
		s.execute(b)
	case was == ansi.InText:
		s.decode(b)
	default:
		if s.keep(b); s.state == ansi.InText {
			s.dispatch(was)
		}
	}
}

func (p *parser) keep(b byte) {
	if len(p.pending) < maxSequence {
		p.pending = append(p.pending, b)
	}
}

// decode takes a byte of UTF-8. Bytes that make no character are dropped, as xterm.js drops them.
func (s *Screen) decode(b byte) {
	if utf8.RuneStart(b) {
		s.pending = s.pending[:0]
	}
	if s.pending = append(s.pending, b); !utf8.FullRune(s.pending) {
		return
	}
	char, size := utf8.DecodeRune(s.pending)
	if s.pending = s.pending[:0]; char < 0x80 || char >= 0xa0 && size > 1 {
		s.print(char)
	}
}

// dispatch acts on a sequence that is whole.
func (s *Screen) dispatch(kind ansi.State) {
	sequence := s.pending
	s.pending = s.pending[:0]
	if kind != ansi.InControl {
		s.escape(string(sequence[1:]))
	} else if len(sequence) < maxSequence {
		s.control(s.parse(sequence[2:]))
	}
}

// parse reads the numbers of a control sequence, and returns the rest of it, such as "?h".
func (p *parser) parse(sequence []byte) string {
	p.numbers, p.joined = append(p.numbers[:0], 0), append(p.joined[:0], false)
	name := sequence[:0]
	for _, b := range sequence {
		switch last := &p.numbers[len(p.numbers)-1]; {
		case b >= '0' && b <= '9':
			*last = min(*last*10+int(b-'0'), 0xffff)
		case b == ';' || b == ':':
			p.numbers, p.joined = append(p.numbers, 0), append(p.joined, b == ':')
		default:
			name = append(name, b)
		}
	}
	return string(name)
}

// number is a parameter of the last control sequence, or otherwise if that is 0 or missing.
func (p *parser) number(index, otherwise int) int {
	if index < len(p.numbers) && p.numbers[index] != 0 {
		return p.numbers[index]
	}
	return otherwise
}
