package vt

import (
	"bytes"
	"io"
	"sync"
	"time"

	"paddock/backend/text/ansi"
)

// titles holds a *titleReader for each terminal, by its device.
var titles sync.Map

// titleReader picks a terminal's title out of its output.
type titleReader struct {
	parser

	mu    sync.Mutex // guards the two below
	title string
	set   time.Time
}

// ReadTitles returns a writer to w that notes the titles of that terminal.
func ReadTitles(device string, w io.Writer) io.Writer {
	reader := &titleReader{}
	titles.Store(device, reader) // in place of the device's last one
	return io.MultiWriter(reader, w)
}

// TitleOf returns the last title of a terminal, and when it was set.
func TitleOf(device string) (title string, set time.Time) {
	if found, known := titles.Load(device); known {
		reader := found.(*titleReader)
		reader.mu.Lock()
		defer reader.mu.Unlock()
		return reader.title, reader.set
	}
	return "", time.Time{}
}

func (r *titleReader) Write(output []byte) (int, error) {
	for _, b := range output {
		was := r.state
		if was == ansi.InText && b != ansi.Escape {
			continue
		}
		if r.state = was.Next(b); was == ansi.InString && r.state != was {
			r.note()
		}
		if b == ansi.Escape {
			r.pending = r.pending[:0]
		}
		r.keep(b)
	}
	return len(output), nil
}

func (r *titleReader) note() {
	if title, found := titleIn(r.pending); found {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.title, r.set = title, time.Now()
	}
}

// titleIn returns the title that a sequence sets, given without its terminator.
func titleIn(sequence []byte) (title string, found bool) {
	if bytes.HasPrefix(sequence, []byte("\x1b]0;")) || bytes.HasPrefix(sequence, []byte("\x1b]2;")) {
		return string(sequence[4:]), true
	}
	return "", false
}
