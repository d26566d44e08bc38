package vt

import "unicode/utf8"

const escape = 0x1b

// What is longer than this, such as an image, is followed to its end but not kept.
const maxSequence = 1024

type state byte

const (
	inText    state = iota
	inEscape        // after ESC
	inControl       // after ESC [
	inString        // after ESC ], ESC P and the like
)

// parser cuts output into characters and sequences, wherever the writes end.
type parser struct {
	state   state
	pending []byte // the unfinished one
	numbers []int
	joined  []bool // whether each number follows a colon
}

// Write follows more output.
func (s *Screen) Write(output []byte) (int, error) {
	for _, b := range output {
		switch {
		case b >= ' ' && b < 0x7f && len(s.pending) == 0:
			s.print(rune(b))
		case b == escape, b == 0x18, b == 0x1a, b == '\a' && s.state == inString:
			if s.state == inString {
				s.command(s.pending[1:])
			}
			if s.state, s.pending = inText, s.pending[:0]; b == escape {
				s.state, s.pending = inEscape, append(s.pending, b)
			}
		case s.state == inString:
			s.keep(b)
		case b < ' ' || b == 0x7f:
			s.execute(b)
		case s.state == inText:
			s.decode(b)
		default:
			s.extend(b)
		}
	}
	return len(output), nil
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

// extend takes the next byte of a sequence, and acts on one that is whole.
func (s *Screen) extend(b byte) {
	s.keep(b)
	first := len(s.pending) == 2
	switch {
	case first && b == '[':
		s.state = inControl
	case first && (b == ']' || b == 'P' || b == 'X' || b == '^' || b == '_'):
		s.state = inString
	case s.state == inEscape && b >= '0', s.state == inControl && b >= '@':
		sequence, state := s.pending, s.state
		s.state, s.pending = inText, s.pending[:0]
		if state == inEscape {
			s.escape(string(sequence[1:]))
		} else if len(sequence) < maxSequence {
			s.control(s.parse(sequence[2:]))
		}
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
