//go:build unix

package guest

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A terminal keeps between keptOutput and twice as many bytes.
const keptOutput = 512 << 10

var (
	// Questions to the terminal. Replayed, they would be answered again, as typed text.
	terminalQuery = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\x1b\[(?:[>=]?0?c|\??[56]n|\?996n|>0?q|\?u|\??\d+\$p|1[468]t)|\x1b\](?:\d+;)+\w*;?\?(?:\a|\x1b\\)|\x1bP[$+]q[^\x1b]*\x1b\\`)
	})
	// Modes such as bracketed paste, which hold long after the output that set them is dropped.
	modeSwitch = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[\?(\d{1,4}(?:;\d{1,4})*)([hl])`) })
)

type mode struct {
	number  string
	setting byte
}

// scrollback is the latest output of a terminal.
type scrollback struct {
	mu      sync.Mutex
	data    []byte
	dropped int64         // bytes that came before data
	modes   []mode        // as the dropped bytes left them, in the order they were last set
	grown   chan struct{} // closed, and replaced, on every write
}

func newScrollback() *scrollback {
	return &scrollback{grown: make(chan struct{})}
}

func (s *scrollback) Write(output []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.data)+len(output) > 2*keptOutput {
		s.drop(max(0, len(s.data)-keptOutput))
	}
	s.data = append(s.data, output...)
	close(s.grown)
	s.grown = make(chan struct{})
	return len(output), nil
}

func (s *scrollback) drop(count int) {
	// Cut where no character or sequence is split.
	if next := bytes.IndexAny(s.data[count:], "\n\x1b"); next >= 0 && next < 4096 {
		count += next
	}
	for _, match := range modeSwitch().FindAllSubmatch(s.data[:count], -1) {
		for number := range strings.SplitSeq(string(match[1]), ";") {
			s.modes = append(slices.DeleteFunc(s.modes, func(old mode) bool { return old.number == number }), mode{number, match[2][0]})
		}
	}
	s.data = s.data[:copy(s.data, s.data[count:])]
	s.dropped += int64(count)
}

// replay returns what redraws the terminal for a new viewer, and the position to go on from.
func (s *scrollback) replay() ([]byte, int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.redraw(), s.end()
}

func (s *scrollback) redraw() []byte {
	var output []byte
	for _, mode := range s.modes {
		output = append(append(output, "\x1b[?"+mode.number...), mode.setting)
	}
	return append(output, terminalQuery().ReplaceAll(s.data, nil)...)
}

func (s *scrollback) incomplete() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.dropped > 0
}

func (s *scrollback) end() int64 { return s.dropped + int64(len(s.data)) }

// since returns the output after position, the new position, and a channel that
// closes when there is more. A viewer that fell too far behind starts afresh.
func (s *scrollback) since(position int64) ([]byte, int64, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if position < s.dropped {
		return append([]byte("\x1bc"), s.redraw()...), s.end(), s.grown
	}
	return slices.Clone(s.data[position-s.dropped:]), s.end(), s.grown
}
