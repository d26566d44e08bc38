//go:build unix

package tool

import "bytes"

const (
	escape = 0x1b
	bell   = 0x07
)

// ansiStripper removes terminal escape sequences (ECMA-48) from a stream, also
// those that are split between writes. Its value is the parser's state.
type ansiStripper int

const (
	inText ansiStripper = iota
	afterEscape
	inShortSequence   // such as ESC ( B
	inControlSequence // ESC [, then parameters and a final byte
	inControlString   // ESC ] and its kin, up to BEL or ESC \
)

// strip returns the text of chunk, which is either chunk or built in scratch.
func (s *ansiStripper) strip(chunk []byte, scratch *[]byte) []byte {
	if *s == inText && bytes.IndexByte(chunk, escape) < 0 {
		return chunk
	}
	text := (*scratch)[:0]
	for _, c := range chunk {
		if s.step(c) {
			text = append(text, c)
		}
	}
	*scratch = text
	return text
}

// step reports whether c is text. A sequence that is never finished ends with
// its line at the latest, so that it cannot swallow the rest of the output.
func (s *ansiStripper) step(c byte) (isText bool) {
	switch {
	case c == escape:
		*s = afterEscape
	case *s == inText:
		return true
	case *s == inControlString && c != '\n':
		if c == bell {
			*s = inText
		}
	case c < ' ' || c > '~':
		*s = inText
		return true
	case *s == inControlSequence:
		if c >= '@' {
			*s = inText
		}
	case *s == afterEscape && c == '[':
		*s = inControlSequence
	case *s == afterEscape && (c == ']' || c == 'P' || c == 'X' || c == '^' || c == '_'):
		*s = inControlString
	case c < '0':
		*s = inShortSequence
	default:
		*s = inText
	}
	return false
}
