//go:build unix

package tool

import (
	"bytes"
	"unicode/utf8"

	"paddock/backend/api"
)

// splicer builds an edited file. It is given offsets into the text with LF
// line ends, in rising order, and copies the stored bytes between them.
type splicer struct {
	doc      document
	shown    string
	loneCR   bool   // whether lines end in CR alone
	crlf     []bool // for each line end, whether it is CRLF
	edited   []byte
	copiedTo int // the offset in doc.raw up to which edited is complete

	// The cursor, in three measures.
	rawOffset, textOffset, line int
}

func newSplicer(doc document, shown string) *splicer {
	s := &splicer{
		doc:       doc,
		shown:     shown,
		loneCR:    lineBreak(doc.text) == '\r',
		edited:    make([]byte, 0, len(doc.raw)),
		rawOffset: doc.bomBytes,
	}
	for line := range bytes.Lines(doc.text) {
		if bytes.HasSuffix(line, []byte("\n")) {
			s.crlf = append(s.crlf, bytes.HasSuffix(line, []byte("\r\n")))
		}
	}
	return s
}

// splice replaces the text from start to end. The new lines take the ends of
// the lines that they replace, in order, and any further ones that of the last.
func (s *splicer) splice(start, end int, insertion string) error {
	s.seek(start)
	s.edited = append(s.edited, s.doc.raw[s.copiedTo:s.rawOffset]...)
	line := s.line
	s.seek(end)
	s.copiedTo = s.rawOffset

	for _, r := range insertion {
		if r == '\n' {
			if s.loneCR {
				r = '\r'
			} else if len(s.crlf) > 0 && s.crlf[min(line, s.line, len(s.crlf)-1)] {
				s.edited, _ = s.doc.encoding.appendRune(s.edited, '\r')
			}
			line++
		}
		var ok bool
		if s.edited, ok = s.doc.encoding.appendRune(s.edited, r); !ok {
			return api.Errorf(api.CodeInvalid, "%s is saved in Latin-1, which has no %q.", s.shown, r).
				Then("Use another character, or turn the file into UTF-8 by reading it and writing it back.")
		}
	}
	return s.checkSize()
}

func (s *splicer) finish() ([]byte, error) {
	s.edited = append(s.edited, s.doc.raw[s.copiedTo:]...)
	return s.edited, s.checkSize()
}

func (s *splicer) checkSize() error {
	if len(s.edited) > maxFileBytes {
		return api.Errorf(api.CodeTooLarge, "The edit would make %s larger than the limit of %d MiB.", s.shown, maxFileBytes>>20).
			Then("Use exec with a program such as sed.")
	}
	return nil
}

func (s *splicer) seek(textOffset int) {
	raw, enc := s.doc.raw, s.doc.encoding
	for s.textOffset < textOffset {
		r, size := enc.next(raw[s.rawOffset:])
		s.rawOffset += size
		if r == '\r' && s.rawOffset < len(raw) {
			if following, size := enc.next(raw[s.rawOffset:]); following == '\n' {
				r = '\n'
				s.rawOffset += size
			}
		}
		if r == '\n' {
			s.line++
		}
		s.textOffset += utf8.RuneLen(r)
	}
}

// sharedEnds returns how many bytes of whole characters a and b have in common
// at their start and, of the rest, at their end.
func sharedEnds(a, b []byte) (prefix, suffix int) {
	shorter := min(len(a), len(b))
	for prefix < shorter && a[prefix] == b[prefix] {
		prefix++
	}
	for prefix > 0 && prefix < len(a) && !utf8.RuneStart(a[prefix]) {
		prefix--
	}
	for suffix < shorter-prefix && a[len(a)-1-suffix] == b[len(b)-1-suffix] {
		suffix++
	}
	for suffix > 0 && !utf8.RuneStart(a[len(a)-suffix]) {
		suffix--
	}
	return prefix, suffix
}
