package card

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"paddock/app/cli/internal/session"
	"paddock/app/cli/internal/terminal"
	"paddock/backend/api"
	"paddock/backend/guest/vt"
)

// pause is how long the keyboard must rest before a card covers the agent, and how long a card is up before it can be taken up.
const pause = 700 * time.Millisecond

// takeScreen also undoes what could hide or bend a card: an unfinished sequence, VT52 and printer modes, margins and keyboard modes.
const takeScreen = "\x18\x1b\\\x1b<\x1b[4i" + terminal.ResetModes + "\x1b[?1049h" +
	"\x1b[?69l\x1b[?6l\x1b[r\x1b[=0u\x1b[?9001l\x1b[?2004h\x1b[2J\a"

// Overlay stands between a terminal and an agent, and shows the sandbox's cards in the agent's place.
// The agent's output is written to it, and the agent's keys are read from it.
//
// While a card is up, none of the agent's output reaches the terminal. The agent can draw the same picture, but it never
// gets the answer key, after which the screen is always the Overlay's. A card takes no answer before that key.
type Overlay struct {
	in   io.Reader
	out  io.Writer
	name string
	send func(id string, answer api.Answer) (api.Answered, string, error)
	stop func()

	mu      sync.Mutex // guards all below, and orders the writes to out
	size    api.Size
	mirror  *vt.Screen // what the agent has drawn
	foreign bool       // the terminal may show text from before the agent, which the mirror lacks
	waiting []api.Approval
	putOff  map[string]bool
	titled  bool
	page    *page // nil while the agent has the screen
	keys    keyReader
	pressed time.Time
	replies chan string // the mirror's, to the agent's questions while the terminal does not hear them
	closed  bool

	reading sync.Once
	typed   chan []byte
	unread  []byte
}

// Over follows a sandbox's cards until Close.
func Over(ctx context.Context, c *session.Session, name string) *Overlay {
	ctx, cancel := context.WithCancel(ctx)
	o := newOverlay(terminal.Keys(c.In.Stdin), c.Out.Stdout, name, terminal.Size())
	o.send = func(id string, answer api.Answer) (api.Answered, string, error) {
		return Send(ctx, c.Client, id, answer)
	}
	stopResizing := terminal.OnResize(func() { o.resize(terminal.Size()) })
	o.stop = func() {
		cancel()
		stopResizing()
	}
	go c.Follow(ctx, func(state api.State) {
		o.update(slices.DeleteFunc(state.Approvals, func(a api.Approval) bool { return a.Sandbox != name }))
	}, func(error) {})
	return o
}

func newOverlay(in io.Reader, out io.Writer, name string, size api.Size) *Overlay {
	return &Overlay{
		in: in, out: out, name: name, size: size, mirror: vt.New(int(size.Cols), int(size.Rows)), foreign: true,
		putOff: map[string]bool{}, replies: make(chan string, 16), typed: make(chan []byte), stop: func() {},
	}
}

// Close gives the screen back to the agent for good.
func (o *Overlay) Close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.closed {
		o.closed, o.waiting = true, nil
		o.stop()
		o.uncover()
		o.announce()
	}
}

// Clear empties the screen, for an agent that is about to be drawn whole.
func (o *Overlay) Clear() {
	_, _ = io.WriteString(o, terminal.ResetModes+"\x1b[H\x1b[2J") // the next write reports a failure
	o.mu.Lock()
	defer o.mu.Unlock()
	o.foreign = o.foreign && o.page != nil
}

// Write shows the agent's output, or keeps it for when the card is gone.
func (o *Overlay) Write(output []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	_, _ = o.mirror.Write(output) // it never fails
	if o.page != nil {
		return len(output), nil
	}
	defer o.announce()
	return o.out.Write(output)
}

// announce keeps the title on a waiting card, whatever the agent's spinner sets it to.
func (o *Overlay) announce() {
	switch {
	case o.page != nil || o.mirror.InSequence():
	case len(o.waiting) > 0:
		o.titled = true
		fmt.Fprint(o.out, "\x1b]2;Waiting for you: press "+answerKeyName+"\a")
	case o.titled:
		o.titled = false
		fmt.Fprint(o.out, "\x1b]2;"+o.name+"\a")
	}
}

func (o *Overlay) resize(size api.Size) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.size = size
	o.mirror.Resize(int(size.Cols), int(size.Rows))
	o.draw()
}

func (o *Overlay) update(waiting []api.Approval) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.closed {
		o.waiting = waiting
		o.advance()
	}
}

// later runs a step after a while, unless the Overlay is closed by then.
func (o *Overlay) later(wait time.Duration, step func()) {
	time.AfterFunc(wait, func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		if !o.closed {
			step()
		}
	})
}

// advance shows what is due: the card that is up, else the oldest that was not put off, else the agent.
func (o *Overlay) advance() {
	if o.page != nil && o.page.staysAmong(o.waiting) {
		o.draw()
		return
	}
	next := slices.IndexFunc(o.waiting, func(a api.Approval) bool { return !o.putOff[a.ID] })
	switch rest := pause - time.Since(o.pressed); {
	case next < 0:
		o.uncover()
	case o.page == nil && rest > 0:
		o.later(rest, o.advance)
	default:
		o.cover(&page{question: &Question{o.waiting[next]}})
	}
	o.announce()
}

func (o *Overlay) cover(p *page) {
	if o.page == nil {
		o.mirror.DropHistory() // the terminal has it
		o.mirror.Answer = func(reply string) {
			select {
			case o.replies <- reply:
			default:
			}
		}
		fmt.Fprint(o.out, takeScreen)
	}
	o.page = p
	o.draw()
	o.later(pause, func() {
		p.ready = true
		o.draw()
	})
}

func (o *Overlay) draw() {
	if o.page != nil {
		fmt.Fprint(o.out, o.page.render(o.size, len(o.waiting)))
	}
}

func (o *Overlay) uncover() {
	if o.page == nil {
		return
	}
	var out strings.Builder
	out.WriteString("\x1b[?1049l" + terminal.ResetModes)
	if o.foreign { // it goes into the scrollback, and is not erased
		out.WriteString(strings.Repeat("\n", int(o.size.Rows)))
	}
	for row := o.size.Rows; row > 0; row-- { // some terminals add a screen that is erased whole to the scrollback
		fmt.Fprintf(&out, "\x1b[%dH\x1b[2K", row)
	}
	out.Write(o.mirror.Redraw())
	fmt.Fprint(o.out, out.String())
	o.page, o.mirror.Answer, o.foreign = nil, nil, false
}

// submit acts on the line that the person has entered.
func (o *Overlay) submit(p *page) {
	line := p.line
	p.line, p.note = "", ""
	answer, understood := p.question.Parse(line)
	switch {
	case p.question.Widen(line):
	case !understood:
		p.note = "That is none of the answers."
	case answer.Verdict == api.Allow && !p.seenAll:
		p.note = "Read to the end before you allow it."
	default:
		p.sending, p.note = true, "Sending the answer…"
		go o.deliver(p, answer)
	}
}

func (o *Overlay) deliver(p *page, answer api.Answer) {
	answered, done, err := o.send(p.question.ID, answer)
	o.mu.Lock()
	defer o.mu.Unlock()
	p.sending = false
	switch {
	case o.closed:
		return
	case err != nil && !api.HasCode(err, api.CodeNotFound):
		p.note = err.Error()
	case err != nil:
		o.cover(&page{text: "Your answer was not used: the request was answered elsewhere, or withdrawn.", lasting: true})
	case answered.Open != "":
		o.cover(&page{text: done, lasting: true})
	default:
		o.waiting = slices.DeleteFunc(o.waiting, p.shows)
	}
	o.advance()
}
