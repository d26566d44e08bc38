//go:build unix

package tool

import (
	"bytes"
	"slices"

	"paddock/backend/api"
)

var newline = []byte("\n")

// scanner finds matching lines and their context. Each worker has its own.
type scanner struct {
	pattern      *linePattern
	finder       finder
	contextLines int
	limit        int
	buffer       []byte
	found        matchList

	// About the current file:
	prefix, name string
	linesPassed  int      // in earlier pieces
	recent       []string // the last lines of those pieces, for Before
	waiting      int      // the first match whose After may go on in the next piece
}

func newScanner(pattern *linePattern, contextLines, limit int) *scanner {
	return &scanner{pattern: pattern, finder: newFinder(pattern.needles), contextLines: contextLines, limit: limit}
}

func (s *scanner) beginFile(prefix, name string) {
	s.prefix, s.name = prefix, name
	s.linesPassed, s.recent, s.waiting = 0, nil, len(s.found.matches)
}

// isDone reports whether the rest of the file can add nothing.
func (s *scanner) isDone() bool {
	return s.found.exceeds(s.limit) && s.waiting == len(s.found.matches)
}

// scanLines searches the next whole lines of the file.
func (s *scanner) scanLines(text []byte, last bool) {
	if s.pattern.beyondASCII {
		text = inUTF8.decode(text) // so that é is found in Latin-1 too
	}
	s.continueAfter(text)
	s.finder.reset(text)
	counted := 0 // lines are counted only up to a match, as most files have none
	for from := 0; from < len(text) && !s.found.exceeds(s.limit); {
		hit := s.finder.next(from)
		if hit == len(text) {
			break
		}
		start := from + bytes.LastIndexByte(text[from:hit], '\n') + 1
		line, rest := cutLine(text[start:])
		from = len(text) - len(rest)
		if s.pattern.regexp.Match(line) {
			s.linesPassed += bytes.Count(text[counted:start], newline)
			counted = start
			s.addMatch(text[:start], line, rest)
		}
	}
	if !last {
		s.linesPassed += bytes.Count(text[counted:], newline)
		s.recent = s.linesBefore(text)
		for s.waiting < len(s.found.matches) && len(s.found.matches[s.waiting].After) == s.contextLines {
			s.waiting++
		}
	}
}

func (s *scanner) addMatch(before, line, after []byte) {
	focus := 0
	if len(line) > maxShownLineBytes {
		focus = s.pattern.regexp.FindIndex(line)[0]
	}
	match := api.GrepMatch{
		Path:   s.prefix + s.name,
		Line:   s.linesPassed + 1,
		Text:   showLine(line, focus),
		Before: s.linesBefore(before),
		After:  s.appendAfter(nil, after),
	}
	s.found.matches = append(s.found.matches, match)
	s.found.bytes += sizeOf(match)
}

// continueAfter completes the context of matches near the end of the last piece.
func (s *scanner) continueAfter(text []byte) {
	for i := s.waiting; i < len(s.found.matches); i++ {
		match := &s.found.matches[i]
		s.found.bytes -= sizeOf(*match)
		match.After = s.appendAfter(match.After, text)
		s.found.bytes += sizeOf(*match)
	}
}

func (s *scanner) appendAfter(lines []string, text []byte) []string {
	for len(lines) < s.contextLines && len(text) > 0 {
		var line []byte
		line, text = cutLine(text)
		lines = append(lines, showLine(line, 0))
	}
	return lines
}

// linesBefore returns the context that ends with text, which is whole lines.
func (s *scanner) linesBefore(text []byte) []string {
	var lines []string
	for len(lines) < s.contextLines && len(text) > 0 {
		start := bytes.LastIndexByte(text[:len(text)-1], '\n') + 1
		line, _ := cutLine(text[start:])
		lines, text = append(lines, showLine(line, 0)), text[:start]
	}
	for i := len(s.recent) - 1; i >= 0 && len(lines) < s.contextLines; i-- {
		lines = append(lines, s.recent[i])
	}
	slices.Reverse(lines)
	return lines
}

// cutLine splits off the first line, without its LF or CRLF.
func cutLine(text []byte) (line, rest []byte) {
	line, rest, _ = bytes.Cut(text, newline)
	return bytes.TrimSuffix(line, []byte("\r")), rest
}

// showLine returns line as UTF-8. Of a long one it keeps the part around focus.
func showLine(line []byte, focus int) string {
	if len(line) <= maxShownLineBytes {
		return string(inUTF8.decode(line))
	}
	start := max(0, min(focus-maxShownLineBytes/4, len(line)-maxShownLineBytes))
	end := runeStartFrom(line, start+maxShownLineBytes)
	shown := string(inUTF8.decode(line[runeStartFrom(line, start):end]))
	if start > 0 {
		shown = "…" + shown
	}
	if end < len(line) {
		shown += "…"
	}
	return shown
}
