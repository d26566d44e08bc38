package bounded

import (
	"io"
	"strings"
	"sync"
)

// Writer passes on at most limit bytes. The write that would go past them fails with tooLarge, as do all after it.
func Writer(to io.Writer, limit int64, tooLarge error) io.Writer {
	return &writer{to, limit, tooLarge}
}

type writer struct {
	to       io.Writer
	room     int64
	tooLarge error
}

func (w *writer) Write(data []byte) (int, error) {
	if w.room -= int64(len(data)); w.room < 0 {
		return 0, w.tooLarge
	}
	return w.to.Write(data)
}

const (
	headSize = 400
	tailSize = 8 << 10
)

// Head keeps the first 400 bytes of a program's output, for an error message to quote.
type Head struct{ text []byte }

func (h *Head) Write(text []byte) (int, error) {
	h.text = append(h.text, text[:min(len(text), headSize-len(h.text))]...)
	return len(text), nil
}

// String is one line of valid UTF-8.
func (h *Head) String() string {
	return strings.Join(strings.Fields(strings.ToValidUTF8(string(h.text), "?")), " ")
}

// Tail keeps the last 8 KB of a program's output. It can be read while the program runs.
type Tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *Tail) Write(text []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, text...)
	t.text = t.text[max(0, len(t.text)-tailSize):]
	return len(text), nil
}

func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}
