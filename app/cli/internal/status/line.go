// Package status says on a terminal what a command waits for, whenever it has printed nothing for a while.
package status

import (
	"fmt"
	"io"
	"slices"
	"sync"
	"time"
	"unicode/utf8"

	"paddock/backend/text/ansi"
)

const (
	// patience is the silence after which the line appears. Most commands are done by then.
	patience = 700 * time.Millisecond
	redraw   = 200 * time.Millisecond
)

// Line is drawn at the cursor and leaves it there, and is erased before any other output. A nil Line shows nothing.
type Line struct {
	terminal io.Writer
	// room is how many columns the line may take now.
	room func() int

	mu      sync.Mutex // guards the rest, and orders the writes
	waits   []*wait    // the last is shown
	program *wait      // for the first output of a program that has been given the terminal
	timer   *time.Timer
	shown   string
	printed time.Time
	midLine bool
	escape  ansi.State
}

type wait struct {
	what  string
	began time.Time
}

// New returns the Line of a terminal.
func New(terminal io.Writer, room func() int) *Line { return &Line{terminal: terminal, room: room} }

// Wait has what is awaited shown, with the time that it has taken, until done is called.
func (l *Line) Wait(what string) (done func()) { return l.begin(what, false) }

// Yield gives the terminal to a program. What is awaited is shown until that prints, and then nothing is until done is called.
func (l *Line) Yield(what string) (done func()) { return l.begin(what, true) }

func (l *Line) begin(what string, yields bool) (done func()) {
	if l == nil {
		return func() {}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	w := &wait{what, time.Now()}
	if l.waits = append(l.waits, w); yields {
		l.program = w
	}
	if l.timer == nil {
		l.timer = time.AfterFunc(patience, l.tick)
	}
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.waits = slices.DeleteFunc(l.waits, func(other *wait) bool { return other == w }); l.program == w {
			l.program = nil
		}
		if len(l.waits) == 0 {
			l.erase()
		}
	}
}

func (l *Line) tick() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.waits) == 0 || l.program != nil && !l.printed.Before(l.program.began) {
		l.timer = nil
		return
	}
	l.timer.Reset(redraw)
	taken := time.Since(l.waits[0].began)
	text := fmt.Sprintf("%s… %v", l.waits[len(l.waits)-1].what, taken.Round(time.Second))
	width := utf8.RuneCountInString(text)
	if min(taken, time.Since(l.printed)) < patience || l.midLine || l.escape != ansi.InText || text == l.shown || width >= l.room() {
		return
	}
	fmt.Fprintf(l.terminal, "%s\x1b[K\x1b[%dD", text, width)
	l.shown = text
}

func (l *Line) erase() {
	if l.shown != "" {
		fmt.Fprint(l.terminal, "\x1b[K")
		l.shown = ""
	}
}

// Beside returns what to write to in place of a stream that shows on the same terminal.
func (l *Line) Beside(stream io.Writer) io.Writer { return beside{l, stream} }

type beside struct {
	line   *Line
	stream io.Writer
}

// Unwrap is for code that needs the terminal itself.
func (b beside) Unwrap() io.Writer { return b.stream }

func (b beside) Write(output []byte) (int, error) {
	l := b.line
	l.mu.Lock()
	defer l.mu.Unlock()
	l.erase()
	visible := false
	for _, next := range output {
		switch inText := l.escape == ansi.InText; {
		case inText && (next == '\n' || next == '\r'):
			l.midLine = false
		case inText && !ansi.IsControl(next):
			l.midLine, visible = true, true
		}
		l.escape = l.escape.Next(next)
	}
	if visible {
		l.printed = time.Now()
	}
	return b.stream.Write(output)
}

// EndLine notes that the terminal has ended a line by itself, as it does when the person answers a question.
func (l *Line) EndLine() {
	if l != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.midLine = false
	}
}
