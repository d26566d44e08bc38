//go:build unix

package guest

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"paddock/backend/api"
	"paddock/backend/link"
)

const (
	exitKilled = 137
	// A kill that was noticed longer ago than this is not why a process ends now.
	killMemory = 2 * time.Second
	// What a shell prints of a program that the kernel has killed.
	killedMessage = "Killed"
)

// memoryKills tells the processes that ran out of memory from those that were killed otherwise.
// The kernel only counts such kills, so each is given to one process that ends by SIGKILL.
type memoryKills struct {
	// count is nil where memory has no cap.
	count func() int64
	cap   func() int64

	mu      sync.Mutex
	seen    int64
	seenAt  time.Time
	claimed int64
}

// look returns the count so far.
func (k *memoryKills) look() int64 {
	if k.count == nil {
		return 0
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if time.Since(k.seenAt) > killMemory {
		k.claimed = k.seen
	}
	if now := k.count(); now > k.seen {
		k.seen, k.seenAt = now, time.Now()
	}
	return k.seen
}

// explain returns a sentence if memory ran out for a process that began at that count.
// One that was not killed itself may have lost a child, and leaves the kill for another to claim.
func (k *memoryKills) explain(began int64, killed bool) string {
	if k.look() == began {
		return ""
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.claimed >= k.seen {
		return ""
	}
	what := "one of its programs"
	if killed {
		k.claimed, what = max(k.claimed, began)+1, "this program"
	}
	return fmt.Sprintf("The sandbox ran out of memory at its cap of %d MB, so %s was killed. "+
		"Raise the cap with `paddock set NAME --memory SIZE`.", k.cap()>>20, what)
}

// exit describes how a process ended, and adds to its output if that was for lack of memory.
func (k *memoryKills) exit(began int64, code int, output io.Writer, newline string) api.Exit {
	why := k.explain(began, code == exitKilled)
	if why != "" {
		_, _ = io.WriteString(output, "["+why+"]"+newline) // its reader may have left
	}
	return api.Exit{Code: code, OutOfMemory: why != ""}
}

// toolResult adds to the result of a command that memory ran out for. One that was cut off has its own note.
func (k *memoryKills) toolResult(began int64, result *api.ExecResult) {
	if result.TimedOut {
		return
	}
	if why := k.explain(began, result.ExitCode == exitKilled); why != "" {
		if result.Stderr != "" && !strings.HasSuffix(result.Stderr, "\n") {
			result.Stderr += "\n"
		}
		result.OutOfMemory, result.Stderr = true, result.Stderr+"["+why+"]\n"
	}
}

// annotated is a terminal's output, in which a shell's "Killed" is followed by the reason.
type annotated struct {
	io.Writer
	kills *memoryKills
	began int64
	due   bool // the word has come, and the end of its line has not
}

func (a *annotated) Write(output []byte) (int, error) {
	word := 0
	if !a.due {
		if word = bytes.Index(output, []byte(killedMessage)); word < 0 {
			return a.Writer.Write(output)
		}
	}
	end := word + bytes.IndexByte(output[word:], '\n') + 1
	if a.due = end == word; a.due {
		return a.Writer.Write(output)
	}
	why := a.kills.explain(a.began, true)
	if why == "" {
		return a.Writer.Write(output)
	}
	_, err := fmt.Fprintf(a.Writer, "%s[%s]\r\n%s", output[:end], why, output[end:])
	return len(output), err
}

// usage adds the kills to what the platform reports.
func (g *guest) usage() link.Usage {
	usage := g.platform.usage()
	usage.MemoryKills = g.kills.look()
	return usage
}
