package hooks

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"syscall"
	"time"
)

const (
	transcriptChunk = 64 << 10
	// More than any sign is long, so that one which is cut in two is found.
	transcriptOverlap = 256
	maxLine           = 1 << 20
	chunksAtOnce      = 256
	dateField         = `"timestamp":"`
)

// transcript is the file to which an agent adds what happens in its conversation.
type transcript struct {
	path        string
	start, read int64
	lined       int64 // the end of the last whole line that was read
	since       time.Time
	dated       bool // it has lines with a date
}

func transcriptFromNow(path string) transcript {
	info, err := os.Stat(path)
	if err != nil {
		return transcript{path: path, since: time.Now()}
	}
	return transcript{path: path, start: info.Size(), read: info.Size(), lined: info.Size(), since: time.Now()}
}

// gains reads on, and returns those of the texts that it meets.
func (t *transcript) gains(texts []string) map[string]bool {
	if info, err := os.Stat(t.path); err != nil || info.Size() <= t.read {
		return nil
	}
	file, err := os.OpenFile(t.path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	found, buffer := map[string]bool{}, make([]byte, transcriptChunk)
	for range chunksAtOnce {
		from := max(t.start, t.read-transcriptOverlap)
		size, err := file.ReadAt(buffer, from)
		t.dated = t.dated || bytes.Contains(buffer[:size], []byte(dateField))
		for _, text := range texts {
			found[text] = found[text] || text != "" && t.holds(buffer[:size], text)
		}
		if t.read = max(t.read, from+int64(size)); err != nil {
			break
		}
	}
	return found
}

// lines reads on, and hands over each new line of the turn. One that is too long to be a reply is passed over.
func (t *transcript) lines(see func(line []byte)) {
	if info, err := os.Stat(t.path); err != nil || info.Size() <= t.lined {
		return
	}
	file, err := os.OpenFile(t.path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return
	}
	defer file.Close()
	var line []byte
	reader := bufio.NewReaderSize(io.NewSectionReader(file, t.lined, chunksAtOnce*transcriptChunk), transcriptChunk)
	for {
		part, err := reader.ReadSlice('\n')
		if line = append(line, part...); err == nil || len(line) > maxLine {
			if t.dated = t.dated || bytes.Contains(line, []byte(dateField)); err == nil && t.holds(line, "{") {
				see(line)
			}
			t.lined, line = t.lined+int64(len(line)), line[:0]
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return
		}
	}
}

// holds passes over lines that are dated before the turn: an agent may write the last one's end only now.
// Among dated lines it passes over undated ones too: Claude Code's copies of its requests quote earlier turns.
func (t *transcript) holds(chunk []byte, text string) bool {
	for line := range bytes.Lines(chunk) {
		if !bytes.Contains(line, []byte(text)) {
			continue
		}
		_, after, _ := bytes.Cut(line, []byte(dateField))
		stamp, _, whole := bytes.Cut(after, []byte(`"`))
		if t.dated && !whole {
			continue
		}
		if dated, err := time.Parse(time.RFC3339, string(stamp)); err != nil || !dated.Before(t.since.Truncate(time.Millisecond)) {
			return true
		}
	}
	return false
}
