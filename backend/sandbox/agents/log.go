package agents

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"paddock/backend/api"
	"paddock/backend/internal/atomicfile"
)

const (
	// Beyond this many bytes, the older half of a log is dropped.
	maxLog  = 4 << 20
	logPage = 256 << 10
)

// logLine is a line of the log's file. Its JSON is a stored format: only add to it.
type logLine struct {
	api.AgentLogEntry
	// Heard is the last entry that a guest has reported. It sends those that it still has to each new service.
	Heard position `json:"heard,omitzero"`
}

type position struct {
	Guest string `json:"guest"`
	Seq   int64  `json:"seq"`
}

// agentLog is what a sandbox's agents were told, said and did, as a file of JSON lines.
type agentLog struct {
	path string

	mu     sync.Mutex // guards the file, and all below
	opened bool
	last   logLine
	size   int
}

// lines passes over one that a crash has cut short.
func (l *agentLog) lines(see func(line logLine, size int) bool) error {
	data, err := os.ReadFile(l.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for text := range bytes.Lines(data) {
		var line logLine
		if json.Unmarshal(text, &line) == nil && !see(line, len(text)) {
			break
		}
	}
	return err
}

func (l *agentLog) open() (err error) {
	if !l.opened {
		err = l.lines(func(line logLine, size int) bool {
			l.last, l.size = line, l.size+size
			return true
		})
		l.opened = err == nil
	}
	return err
}

// add returns those of the entries that are new, also if they cannot be stored. With no guest, all are.
func (l *agentLog) add(guest string, entries ...api.AgentLogEntry) (added []api.AgentLogEntry, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	unread := l.open()
	var text []byte
	for _, entry := range entries {
		heard := l.last.Heard
		if guest != "" {
			if guest == heard.Guest && entry.Seq <= heard.Seq {
				continue
			}
			heard = position{guest, entry.Seq}
		}
		entry.Seq, entry.Time = l.last.Seq+1, time.Now().UTC()
		l.last, added = logLine{entry, heard}, append(added, entry)
		line, _ := json.Marshal(l.last)            // it holds only text, numbers and a time
		text = append(append(text, '\n'), line...) // the break comes first, and so ends a line that was cut short
	}
	if unread != nil || text == nil {
		return added, unread
	}
	return added, l.append(text)
}

func (l *agentLog) append(text []byte) error {
	if l.size += len(text); l.size > maxLog {
		data, err := os.ReadFile(l.path)
		if err != nil {
			return err
		}
		data = slices.Concat(data, text)
		_, kept, _ := bytes.Cut(data[max(0, len(data)-maxLog/2):], []byte("\n"))
		l.size = len(kept)
		return atomicfile.Write(l.path, kept, 0o600)
	}
	if err := os.MkdirAll(filepath.Dir(l.path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	return errors.Join(err, file.Close())
}

// after returns a page of the entries that follow one.
func (l *agentLog) after(seq int64) ([]api.AgentLogEntry, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	page, room := []api.AgentLogEntry{}, logPage
	if err := l.open(); err != nil || seq >= l.last.Seq {
		return page, err
	}
	err := l.lines(func(line logLine, size int) bool {
		if line.Seq > seq {
			page, room = append(page, line.AgentLogEntry), room-size
		}
		return room > 0
	})
	return page, err
}
