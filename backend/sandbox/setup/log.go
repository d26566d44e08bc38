package setup

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"paddock/backend/api"
	"paddock/backend/internal/atomicfile"
	"paddock/backend/link"
	"paddock/backend/text/ansi"
)

// While output comes, the file is written this often.
const saveSpacing = 2 * time.Second

// Log keeps the end of the output of a sandbox's latest run, in a file.
type Log struct {
	path string

	mu     sync.Mutex // guards all below
	kept   storedLog
	saving *time.Timer // nil unless there is output that the file lacks
}

// storedLog is a stored format: only add to it.
type storedLog struct {
	Run string `json:"run"`
	link.Tail
}

// OpenLog reads the log that a folder holds. One that is missing or damaged is empty.
func OpenLog(folder string) *Log {
	l := &Log{path: filepath.Join(folder, "setup-log.json")}
	if content, err := os.ReadFile(l.path); err != nil || json.Unmarshal(content, &l.kept) != nil {
		l.kept = storedLog{}
	}
	return l
}

// Begin makes the log that of a run, and empties it if it was another's.
func (l *Log) Begin(run string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.kept.Run != run {
		l.kept = storedLog{Run: run}
	}
}

// Add takes a frame of a guest's, and returns the size of the run's output. What it has already is passed over.
func (l *Log) Add(run string, frame []byte) int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.kept.Run != run {
		return 0
	}
	l.kept.Merge(frame)
	if l.saving == nil {
		l.saving = time.AfterFunc(saveSpacing, l.Flush)
	}
	return l.kept.End()
}

// Flush writes the file now. A full disk costs the log, and not the set-up.
func (l *Log) Flush() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.saving == nil {
		return
	}
	l.saving.Stop()
	l.saving = nil
	content, _ := json.Marshal(storedLog{l.kept.Run, l.kept.Since(0)}) // text, a number and bytes always encode
	err := os.MkdirAll(filepath.Dir(l.path), 0o700)
	if err == nil {
		err = atomicfile.WriteUnsynced(l.path, content, 0o600) // the set-up's output waits for the lock
	}
	if err != nil {
		slog.Warn("a set-up's log is kept only until the service ends", "error", err)
	}
}

// Discard deletes the log, and takes no more output for its run.
func (l *Log) Discard() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.saving != nil {
		l.saving.Stop()
	}
	l.kept, l.saving = storedLog{}, nil
	_ = os.Remove(l.path) // there may be none
}

// Read returns a run's output after a position. Once the run has ended, its last line counts as whole.
func (l *Log) Read(setup api.ProjectSetup, from int64) api.SetupLog {
	l.mu.Lock()
	piece, current := l.kept.Since(from), l.kept.Run == setup.Run
	l.mu.Unlock()
	if !current || piece.Start < from {
		return api.SetupLog{Run: setup.Run, Next: from}
	}
	whole := len(piece.Bytes)
	if setup.Pending() {
		whole = bytes.LastIndexByte(piece.Bytes, '\n') + 1
	}
	return api.SetupLog{
		Run: setup.Run, Log: plain(piece.Bytes[:whole]), Partial: plain(piece.Bytes[whole:]),
		Next: piece.Start + int64(whole), Cut: piece.Start > from,
	}
}

// plain leaves of each line what a terminal would end up showing.
func plain(output []byte) string {
	var text strings.Builder
	for line := range bytes.Lines(new(ansi.Stripper).Strip(output)) {
		shown := bytes.TrimRight(line, "\r\n")
		text.Write(shown[bytes.LastIndexByte(shown, '\r')+1:])
		if bytes.HasSuffix(line, []byte("\n")) {
			text.WriteByte('\n')
		}
	}
	return strings.ToValidUTF8(text.String(), "\uFFFD")
}
