package guard

import (
	"strings"

	"paddock/backend/git/repo"
)

// setting is one entry of a git config file. It is read here, and not by a
// library, since it must be read exactly as git does and cut out to the byte.
type setting struct {
	// Key is as git names it, or empty for text that git cannot read.
	Key, Value string
	// Header and Line are as they were written.
	Header, Line string

	start, end int // of Line
	section    int // where Header starts
}

// claim is what the person trusts when they trust a setting.
func (s setting) claim() string {
	if s.Key == "" {
		return "unreadable\x00" + s.Line
	}
	return s.Key + "\x00" + s.Value
}

// parts splits a key such as remote.origin.url.
func (s setting) parts() (section, subsection, name string) { return repo.SplitKey(s.Key) }

type configReader struct {
	text string
	at   int
}

// next reads CRLF, and the end of the text, as a line break.
func (r *configReader) next() byte {
	if r.at >= len(r.text) {
		return '\n'
	}
	if strings.HasPrefix(r.text[r.at:], "\r\n") {
		r.at++
	}
	r.at++
	return r.text[r.at-1]
}

func (r *configReader) skipLine() {
	for r.next() != '\n' {
		continue
	}
}

func isSpace(c byte) bool  { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isInName(c byte) bool { return isLetter(c) || c == '-' || '0' <= c && c <= '9' }

// parseConfig goes on where git would give up, so that a typo costs no more than its line or section.
func parseConfig(text string) (settings []setting) {
	r := &configReader{text: text, at: len(text) - len(strings.TrimPrefix(text, "\xef\xbb\xbf"))}
	var prefix, header string
	for section := -1; r.at < len(text); {
		s := setting{start: r.at, Header: header, section: section}
		switch c := r.next(); {
		case isSpace(c):
			continue
		case c == '#' || c == ';':
			r.skipLine()
			continue
		case c == '[':
			if name, ok := r.header(); ok {
				prefix, header, section = name+".", text[s.start:r.at], s.start
				continue
			}
			s.Header, s.section, r.at = "", -1, s.start
			for r.skipLine(); r.at < len(text) && !strings.HasPrefix(strings.TrimLeft(text[r.at:], " \t"), "["); {
				r.skipLine()
			}
		default:
			if name, value, ok := r.entry(c); ok {
				s.Key, s.Value = prefix+name, value
			} else {
				r.at = s.start
				r.skipLine()
			}
		}
		s.end, s.Line = r.at, text[s.start:r.at]
		settings = append(settings, s)
	}
	return settings
}

func (r *configReader) header() (string, bool) {
	start := r.at
	c := r.next()
	for isInName(c) || c == '.' {
		c = r.next()
	}
	if c != ']' && (c == '\n' || !isSpace(c)) {
		return "", false
	}
	name := []byte(strings.ToLower(r.text[start : r.at-1]))
	if c == ']' {
		return string(name), len(name) > 0
	}
	for c != '\n' && isSpace(c) {
		c = r.next()
	}
	if c != '"' {
		return "", false
	}
	name = append(name, '.')
	for c = r.next(); c != '"'; c = r.next() {
		if c == '\\' {
			c = r.next()
		}
		// Git would end the whole key at a NUL, and so see another one than is written.
		if c == '\n' || c == 0 {
			return "", false
		}
		name = append(name, c)
	}
	return string(name), r.next() == ']'
}

func (r *configReader) entry(c byte) (name, value string, ok bool) {
	if !isLetter(c) {
		return "", "", false
	}
	var letters []byte
	for ; isInName(c); c = r.next() {
		letters = append(letters, c)
	}
	for c == ' ' || c == '\t' {
		c = r.next()
	}
	if c == '=' {
		value, ok = r.value()
	}
	return strings.ToLower(string(letters)), value, ok || c == '\n'
}

func (r *configReader) value() (string, bool) {
	var value, gap []byte
	for quoted := false; ; {
		c := r.next()
		switch {
		case c == '\n' || c == 0:
			return string(value), c != 0 && !quoted
		case !quoted && isSpace(c):
			if len(value) > 0 {
				gap = append(gap, c)
			}
			continue
		case !quoted && (c == '#' || c == ';'):
			r.skipLine()
			return string(value), true
		}
		value, gap = append(value, gap...), nil
		switch c {
		case '"':
			quoted = !quoted
		case '\\':
			if c = r.next(); c != '\n' {
				at := strings.IndexByte(`tbn\"`, c)
				if at < 0 {
					return "", false
				}
				value = append(value, "\t\b\n\\\""[at])
			}
		default:
			value = append(value, c)
		}
	}
}
