package vt

import (
	"bytes"
	"io"
	"strings"
	"sync"
	"time"
)

const maxTitle = 1024

// titles holds a *titleReader for each terminal, by its device.
var titles sync.Map

// titleReader picks a terminal's title out of its output.
type titleReader struct {
	pending []byte // the start of a sequence that the last write cut off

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
	rest := output
	if r.pending != nil {
		r.pending = append(r.pending, output...)
		rest, r.pending = r.pending, nil
	}
	for {
		_, after, found := bytes.Cut(rest, []byte("\x1b]"))
		end := bytes.IndexAny(after, "\a\x1b")
		switch {
		case !found && bytes.HasSuffix(rest, []byte("\x1b")):
			r.pending = []byte("\x1b")
		case found && end < 0 && len(after) < maxTitle:
			r.pending = append([]byte("\x1b]"), after...)
		case end >= 0:
			if kind, title, _ := strings.Cut(string(after[:min(end, maxTitle)]), ";"); kind == "0" || kind == "2" {
				r.mu.Lock()
				r.title, r.set = title, time.Now()
				r.mu.Unlock()
			}
			rest = after[end:]
			continue
		}
		return len(output), nil
	}
}
