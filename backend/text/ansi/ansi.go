// Package ansi finds the escape sequences (ECMA-48) in a terminal's output, also those that are split between writes.
package ansi

import "bytes"

// Escape begins every sequence.
const Escape = 0x1b

const (
	bell       = 0x07
	cancel     = 0x18
	substitute = 0x1a
	del        = 0x7f
)

// State is where output has got to: in text, or in a kind of sequence.
type State byte

// The states.
const (
	InText      State = iota
	AfterEscape       // ESC, and nothing more yet
	InShort           // such as ESC ( B
	InControl         // ESC [, then parameters and a final byte
	InString          // ESC ], ESC P and the like, up to BEL or ESC \
)

// Next is the state after one more byte. As in a terminal, most control characters do not end a sequence.
func (s State) Next(b byte) State {
	switch {
	case b == Escape:
		return AfterEscape
	case s == InText, b == cancel, b == substitute, s == InString && b == bell:
		return InText
	case s == InString, IsControl(b), s == InControl && b < '@':
		return s
	case s == AfterEscape && b == '[':
		return InControl
	case s == AfterEscape && (b == ']' || b == 'P' || b == 'X' || b == '^' || b == '_'):
		return InString
	case b < '0':
		return InShort
	}
	return InText
}

// IsControl reports whether b is one of ASCII's control characters.
func IsControl(b byte) bool { return b < ' ' || b == del }

// Stripper removes the sequences from a stream.
type Stripper struct {
	state State
	text  []byte
}

// Strip returns the text of the stream's next chunk, which is valid until the next call.
func (s *Stripper) Strip(chunk []byte) []byte {
	if s.state == InText && bytes.IndexByte(chunk, Escape) < 0 {
		return chunk
	}
	s.text = s.text[:0]
	for _, b := range chunk {
		// A sequence that is never finished ends with its line at the latest, so that it cannot swallow the rest.
		if b == '\n' || s.state != InString && (b < ' ' || b > '~') {
			s.state = InText
		}
		if s.state == InText && b != Escape {
			s.text = append(s.text, b)
		} else {
			s.state = s.state.Next(b)
		}
	}
	return s.text
}
